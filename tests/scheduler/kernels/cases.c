/* usage: kernel_cases NAME [fixed]
 * What the checks must understand besides the bugs of bugs.h: how a language binding uses the
 * engine, and what only kernels for the CPU can do. Most have a bug unless they are `fixed`. */
#include "runtime/inspect/must.h"

#include <pthread.h>
#include <rondo/items.h>
#include <string.h>
#include <unistd.h>

enum { GROUP = 32, GROUPS = 4, ITEMS = GROUP * GROUPS, SUB_GROUP = 8, BYTES = 4096 };

static rondo_device *device;
static rondo_queue *queue;
static int fixed;
static int *cells; /* BYTES of zeros */

static void finish(void)
{
    MUST(rondo_queue_wait(queue));
}

#define CASE_KERNEL(name) RONDO_KERNEL(name##_kernel, RONDO_INOUT(int, out))
#define RUN(name)                                                                                  \
    (MUST(rondo_launch(queue, &name##_kernel, RONDO_GROUPED(RONDO_RANGE(ITEMS), GROUP),            \
                       RONDO_ARGS(name##_kernel, cells), NULL, NULL)),                             \
     finish())

/* Order by atomics and fences */

/* The last group to finish adds up what all groups have written, and resets the counter. */
CASE_KERNEL(last_group)
{
    RONDO_LOCAL(bool, is_last);
    RONDO_FOR_EACH_ITEM(i) {
        out[2 + i] = 1;
    }
    RONDO_LEADER {
        if (fixed) {
            __atomic_thread_fence(__ATOMIC_RELEASE);
        }
        is_last = RONDO_ATOMIC_ADD(&out[0], 1) == GROUPS - 1;
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        if (is_last && fixed) {
            out[0] = 0;
        }
    }
    RONDO_FOR_EACH_ITEM(i) {
        for (size_t at = RONDO_LOCAL_INDEX; is_last && at < ITEMS; at += GROUP) {
            RONDO_ATOMIC_ADD(&out[1], out[2 + (at + 1) % ITEMS]);
        }
    }
}

static void last_group(void)
{
    RUN(last_group);
    REQUIRE(cells[1] == ITEMS);
}

/* An item that finds the lock taken spins, so its holder must get to run. */
CASE_KERNEL(spin_lock)
{
    RONDO_FOR_EACH_ITEM(i) {
        while (__atomic_exchange_n(&out[0], 1, __ATOMIC_ACQUIRE)) {
        }
        out[1]++;
        if (fixed) {
            __atomic_store_n(&out[0], 0, __ATOMIC_RELEASE);
        } else {
            __atomic_store_n(&out[0], 0, __ATOMIC_RELAXED);
        }
    }
}

static void spin_lock(void)
{
    RUN(spin_lock);
    REQUIRE(cells[1] == ITEMS);
}

CASE_KERNEL(spin_on_flag)
{
    RONDO_LOCAL(int, flag);
    RONDO_LEADER {
        flag = 0;
    }
    RONDO_FOR_EACH_ITEM(i) {
        if (RONDO_LOCAL_INDEX == GROUP / 2) {
            __atomic_store_n(&flag, 1, __ATOMIC_RELAXED);
        }
        while (!(fixed ? RONDO_ATOMIC_LOAD(&flag) : *(volatile int *)&flag)) {
        }
    }
}

static void spin_on_flag(void)
{
    RUN(spin_on_flag);
}

/* There is no data race here, so only an interleaving of the items shows the lost update. */
CASE_KERNEL(split_update)
{
    RONDO_FOR_EACH_ITEM(i) {
        int *sum = &out[RONDO_GROUP_ID(0)];
        if (fixed) {
            RONDO_ATOMIC_ADD(sum, 1);
        } else {
            RONDO_ATOMIC_EXCHANGE(sum, RONDO_ATOMIC_LOAD(sum) + 1);
        }
    }
}

static void split_update(void)
{
    RUN(split_update);
    REQUIRE(cells[0] == GROUP);
}

/* Prints the first group to start, and the first item of group 0. */
CASE_KERNEL(order)
{
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_ATOMIC_CAS(&out[0], 0, 1 + (int)RONDO_GROUP_ID(0));
        if (i < GROUP) {
            RONDO_ATOMIC_CAS(&out[1], 0, 1 + (int)i);
        }
    }
}

static void order(void)
{
    RUN(order);
    printf("group %d\nitem %d\n", cells[0] - 1, cells[1] - 1);
}

/* Accesses of other shapes */

/* Neighbours share a word, and only with the bug a byte. */
CASE_KERNEL(bytes)
{
    RONDO_FOR_EACH_ITEM(i) {
        ((char *)out)[fixed || i != 6 ? i : 5] = 1;
    }
}

static void bytes(void)
{
    RUN(bytes);
}

typedef struct triple {
    int64_t parts[3];
} triple;

CASE_KERNEL(structs)
{
    RONDO_LOCAL(triple, triples[GROUP]);
    RONDO_FOR_EACH_ITEM(i) {
        triples[RONDO_LOCAL_INDEX] = ((const triple *)(void *)out)[i];
    }
    RONDO_FOR_EACH_ITEM(i) {
        ((triple *)(void *)out)[fixed ? i : i & ~1U] = triples[GROUP - 1 - RONDO_LOCAL_INDEX];
    }
}

static void structs(void)
{
    RUN(structs);
}

RONDO_FUNCTION triple triple_of(size_t value)
{
    triple made = {{0}};
    for (size_t i = 0; i < value; i++) {
        made.parts[i % 3] += (int64_t)i;
    }
    return made;
}

CASE_KERNEL(returned_struct)
{
    triple *triples = (triple *)(void *)out;
    RONDO_FOR_EACH_ITEM(i) {
        triples[fixed ? i : i & ~1U] = triple_of(i);
    }
}

static void returned_struct(void)
{
    RUN(returned_struct);
}

/* Each item's bytes reach one too far. */
CASE_KERNEL(library_calls)
{
    RONDO_FOR_EACH_ITEM(i) {
        char own[32] = {0};
        const size_t count = fixed ? 24 : 25;
        memset(own, 1, count);
        memmove((char *)out + 24 * i, own, count);
    }
}

static void library_calls(void)
{
    RUN(library_calls);
    REQUIRE(cells[24 / sizeof(int) * ITEMS - 1] == 0x01010101);
}

CASE_KERNEL(constant_copy)
{
    RONDO_FOR_EACH_ITEM(i) {
        memcpy((char *)out + 1024 + (fixed ? 24 : 23) * i, out, 24);
    }
}

static void constant_copy(void)
{
    RUN(constant_copy);
}

/* A loop that a compiler may vectorise, or turn into a call. */
RONDO_KERNEL(loop_kernel, RONDO_INOUT(int, out), RONDO_VALUE(size_t, count))
{
    RONDO_FOR_EACH_ITEM(i) {
        for (size_t k = 0; k < count; k++) {
            out[(fixed ? count : count - 8) * i + k] += (int)k;
        }
    }
}

static void loop(void)
{
    MUST(rondo_launch(queue, &loop_kernel, RONDO_RANGE(2), RONDO_ARGS(loop_kernel, cells, 512),
                      NULL, NULL));
    finish();
}

/* The device chooses the group's size, so some items lie past the range. */
RONDO_KERNEL(plane_kernel, RONDO_OUT(int, out))
{
    RONDO_FOR_EACH_ITEM(x, y) {
        out[!fixed && x == 3 && y == 21 ? 2 : y * 13 + x] = 1;
    }
}

static void plane(void)
{
    MUST(rondo_launch(queue, &plane_kernel, RONDO_RANGE(13, 37), RONDO_ARGS(plane_kernel, cells),
                      NULL, NULL));
    finish();
    REQUIRE(cells[13 * 37 - 1] == 1 && cells[(size_t)13 * 37] == 0);
}

/* Local memory */

/* The items read unwritten bytes either way. What they print must appear once. */
CASE_KERNEL(ignored_garbage)
{
    RONDO_LOCAL(volatile int, tile[GROUP]);
    RONDO_FOR_EACH_ITEM(i) {
        const int garbage = tile[RONDO_LOCAL_INDEX];
        out[i] += fixed ? 1 : garbage != 0;
    }
    RONDO_LEADER {
        puts("a group ends");
        fflush(stdout);
    }
}

static void ignored_garbage(void)
{
    RUN(ignored_garbage);
    REQUIRE(cells[0] == 1);
}

__attribute__((noinline, no_sanitize("thread"))) static void write_unseen(int *cell)
{
    *cell = -1;
}

CASE_KERNEL(unseen_write)
{
    RONDO_LOCAL(int, tile[GROUP]);
    RONDO_FOR_EACH_ITEM(i) {
        write_unseen(&tile[RONDO_LOCAL_INDEX]);
        out[i] = tile[RONDO_LOCAL_INDEX];
    }
}

static void unseen_write(void)
{
    RUN(unseen_write);
}

/* Atomics are scheduling points, so other groups of the kernel run between the two loops. */
CASE_KERNEL(own_tile)
{
    RONDO_LOCAL(int, tile[GROUP]);
    RONDO_FOR_EACH_ITEM(i) {
        tile[RONDO_LOCAL_INDEX] = (int)i;
        RONDO_ATOMIC_ADD(&out[ITEMS], 1);
    }
    RONDO_FOR_EACH_ITEM(i) {
        out[i] = tile[RONDO_LOCAL_INDEX ^ 1];
    }
}

static void own_tile(void)
{
    RUN(own_tile);
    for (int i = 0; i < ITEMS; i++) {
        REQUIRE(cells[i] == (i ^ 1));
    }
}

/* Unwritten global memory */

/* It reads all of `in`, but uses only every `stride`-th cell, and merely copies the others. */
RONDO_KERNEL(gather, RONDO_IN(int, in), RONDO_INOUT(int, out), RONDO_VALUE(size_t, stride))
{
    RONDO_FOR_EACH_ITEM(i) {
        const int value = ((const volatile int *)in)[i]; /* gathers */
        out[i] = value + (i % stride == 0);
    }
}

static int *gather_from_new(size_t stride, void (*prepare)(int *block))
{
    void *block;
    MUST(rondo_malloc(device, RONDO_MEMORY_SHARED, BYTES, &block)); /* makes the block */
    prepare(block);
    MUST(rondo_launch(queue, &gather, RONDO_GROUPED(RONDO_RANGE(ITEMS), GROUP),
                      RONDO_ARGS(gather, block, cells, stride), NULL, NULL));
    return block;
}

/* It writes half of them unseen. */
static void write_even_cells(int *block)
{
    for (int i = fixed ? 0 : 2; i < ITEMS; i += 2) {
        if (i % 4 == 0) {
            write_unseen(&block[i]);
        } else {
            block[i] = i;
        }
    }
}

/* A write of what was itself unwritten initialises nothing. */
static void copy_unwritten(int *block)
{
    memset(block, 0, BYTES / 2);
    memcpy(block, (char *)block + BYTES / 2, fixed ? 0 : BYTES / 2);
}

static void copied_cell(void)
{
    int *block = gather_from_new(1, copy_unwritten);
    finish();
    MUST(rondo_free(device, block));
}

static void unwritten_cell(void)
{
    int *block = gather_from_new(2, write_even_cells);
    finish();
    MUST(rondo_free(device, block));
}

static void clear_if_fixed(int *block)
{
    memset(block, 0, fixed ? BYTES : 0);
}

/* The kernel has read by the time of the write, but nothing says so. */
static void late_write(void)
{
    int *block = gather_from_new(1, clear_if_fixed);
    if (fixed) {
        finish();
    }
    sleep(1);
    block[0] = 1; /* writes too late */
    finish();
    MUST(rondo_free(device, block));
}

/* What only a CPU can do */

CASE_KERNEL(mutex)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    RONDO_FOR_EACH_ITEM(i) {
        pthread_mutex_lock(&lock);
        out[0] += RONDO_ATOMIC_LOAD(&out[1]) + 1;
        pthread_mutex_unlock(&lock);
    }
}

static void mutex(void)
{
    RUN(mutex);
    REQUIRE(cells[0] == ITEMS);
}

CASE_KERNEL(heap)
{
    RONDO_FOR_EACH_ITEM(i) {
        volatile int *own = malloc(sizeof *own);
        *own = 1;
        out[i] = *own;
        free((void *)own);
    }
}

static void heap(void)
{
    RUN(heap);
}

/* Freed memory */

static void fill_after_free(void)
{
    void *block;
    MUST(rondo_queue_malloc(queue, RONDO_MEMORY_DEVICE, BYTES, &block, NULL, NULL));
    MUST(rondo_queue_free(queue, fixed ? NULL : block, NULL, NULL));
    finish();
    MUST(rondo_fill(queue, block, "a", 1, BYTES, NULL, NULL)); /* the late fill */
}

CASE_KERNEL(mark)
{
    RONDO_LEADER {
        *out = 1;
    }
}

static void submit_mark(void *cell)
{
    MUST(rondo_launch(queue, &mark_kernel, RONDO_RANGE(1), RONDO_ARGS(mark_kernel, cell), NULL,
                      NULL));
}

/* The graph uses one block twice. It frees it the second time too, unless it is fixed. */
static void after_graph(void)
{
    rondo_graph *graph;
    rondo_exec *exec;
    void *blocks[2];
    MUST(rondo_graph_create(device, &graph));
    MUST(rondo_graph_begin_recording(graph, queue));
    for (int i = 0; i < 2; i++) {
        MUST(rondo_queue_malloc(queue, RONDO_MEMORY_DEVICE, BYTES, &blocks[i], NULL, NULL));
        submit_mark(blocks[i]);
        MUST(rondo_queue_free(queue, fixed && i == 1 ? NULL : blocks[i], NULL, NULL));
    }
    REQUIRE(blocks[0] == blocks[1]);
    MUST(rondo_graph_end_recording(graph));
    MUST(rondo_graph_finalize(graph, 0, &exec));
    MUST(rondo_exec_launch(queue, exec, NULL, NULL));
    MUST(rondo_exec_launch(queue, exec, NULL, NULL));
    finish();
    submit_mark(blocks[1]);
    finish();
    rondo_exec_release(exec);
    rondo_graph_release(graph);
}

/* The block gets a smaller owner before the first has used it. */
static void reused_block(void)
{
    void *blocks[2];
    rondo_event *gate;
    MUST(rondo_user_event_create(&gate));
    MUST(
        rondo_queue_malloc(queue, RONDO_MEMORY_DEVICE, BYTES, &blocks[0], RONDO_AFTER(gate), NULL));
    submit_mark((char *)blocks[0] + BYTES - sizeof(int));
    MUST(rondo_queue_free(queue, blocks[0], NULL, NULL));
    MUST(rondo_queue_malloc(queue, RONDO_MEMORY_DEVICE, BYTES - 64, &blocks[1], NULL, NULL));
    REQUIRE(blocks[0] == blocks[1]);
    submit_mark(blocks[1]);
    MUST(rondo_user_event_complete(gate));
    rondo_event_release(gate);
}

/* A language binding */

RONDO_KERNEL_SIGNATURE(binding, RONDO_INOUT(int, out));

/* A sub-group's barrier orders the items of that sub-group alone. */
static bool exchange(const rondo_item *item, const rondo_args *args)
{
    int *out = ((const rondo__args_binding *)(const void *)args)->out + item->group->id[0] * GROUP;
    out[item->index] = 1;
    rondo_item_barrier(item, RONDO_SCOPE_SUB_GROUP, __LINE__);
    return out[item->index ^ (fixed ? SUB_GROUP - 1 : SUB_GROUP)] <= 1;
}

static bool run_exchange(const rondo_args *args, const rondo_range *range, size_t first, size_t end)
{
    static const rondo_items items = {.body = exchange, .sub_group_items = SUB_GROUP};
    return rondo_items_run(&items, args, range, first, end);
}

static void sub_groups(void)
{
    static rondo_kernel kernel;
    kernel = binding;
    kernel.run = run_exchange;
    const rondo__args_binding args = rondo__pack_binding(&kernel, cells);
    MUST(rondo_launch(queue, &kernel, RONDO_GROUPED(RONDO_RANGE(ITEMS), GROUP), &args.rondo__head,
                      NULL, NULL));
}

/* clang-format off */
#define CASE(function) {#function, function}
/* clang-format on */

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {
    CASE(last_group),   CASE(spin_lock),       CASE(spin_on_flag),  CASE(split_update),
    CASE(order),        CASE(bytes),           CASE(structs),       CASE(returned_struct),
    CASE(unseen_write), CASE(library_calls),   CASE(constant_copy), CASE(loop),
    CASE(plane),        CASE(ignored_garbage), CASE(own_tile),      CASE(mutex),
    CASE(heap),         CASE(fill_after_free), CASE(after_graph),   CASE(reused_block),
    CASE(sub_groups),   CASE(unwritten_cell),  CASE(copied_cell),   CASE(late_write),
};

int main(int argc, char **argv)
{
    REQUIRE(argc == 2 || (argc == 3 && strcmp(argv[2], "fixed") == 0));
    fixed = argc == 3;
    void *memory;
    MUST(rondo_device_select(NULL, &device));
    MUST(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue));
    MUST(rondo_malloc(device, RONDO_MEMORY_SHARED, BYTES, &memory));
    cells = memory;
    size_t run_count = 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0 || strcmp(argv[1], "all") == 0) {
            memset(cells, 0, BYTES);
            cases[i].run();
            finish();
            run_count++;
        }
    }
    REQUIRE(run_count > 0);
    rondo_queue_release(queue);
    MUST(rondo_free(device, memory));
    return EXIT_SUCCESS;
}
