#include "base/chunk_cache.h"
#include "supply.h"
#include "unit.h"

#include <string.h>

enum { CHUNKS = 64, ROUNDS = 4000, MOST_BYTES = 20000, LARGE_BYTES = 1 << 20 };

typedef struct chunk {
    unsigned char *start;
    size_t bytes;
} chunk;

TEST(chunks_keep_their_contents_and_never_overlap)
{
    chunk chunks[CHUNKS] = {{0}};
    uint64_t seed = 5;
    for (int round = 0; round < ROUNDS; round++) {
        const unsigned char number = (unsigned char)(next_random(&seed) % CHUNKS);
        chunk *own = &chunks[number];
        const size_t bytes = 1 + next_random(&seed) % MOST_BYTES;
        if (bytes > own->bytes) {
            own->start = rondo__chunk_grow(own->start, own->bytes, bytes);
        }
        for (size_t i = 0; i < own->bytes; i++) {
            REQUIRE(own->start[i] == number);
        }
        if (bytes <= own->bytes) {
            rondo__chunk_free(own->start);
            own->start = rondo__chunk_allocate(bytes);
        }
        own->bytes = bytes;
        memset(own->start, number, bytes);
    }
    for (size_t i = 0; i < CHUNKS; i++) {
        rondo__chunk_free(chunks[i].start);
    }
}

/* Allocates `count` large chunks and frees them. Returns how many came from malloc. */
static long mallocs_for(size_t count)
{
    void *chunks[CHUNKS];
    supply.mallocs = 0;
    for (size_t i = 0; i < count; i++) {
        chunks[i] = rondo__chunk_allocate(LARGE_BYTES);
    }
    for (size_t i = 0; i < count; i++) {
        rondo__chunk_free(chunks[i]);
    }
    return supply.mallocs;
}

TEST(freed_chunks_are_reused_up_to_the_bound)
{
    const size_t bound = RONDO__CHUNK_CACHE_BYTES / LARGE_BYTES;
    assert_int_equal(mallocs_for(bound / 2), bound / 2);
    assert_int_equal(mallocs_for(bound / 2), 0);
    assert_int_equal(mallocs_for(bound + 2), bound / 2 + 2);
    assert_int_equal(mallocs_for(2), 2); /* the overflow left nothing cached */
    assert_int_equal(mallocs_for(2), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chunks_keep_their_contents_and_never_overlap),
        cmocka_unit_test(freed_chunks_are_reused_up_to_the_bound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
