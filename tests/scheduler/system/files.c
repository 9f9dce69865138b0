#include "system.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <pty.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>

enum { MORE_THAN_FITS = 200 * 1000 };

static int ends[2];
static int file;

static void use_own_file(void)
{
    int own = open("/dev/zero", O_RDONLY);
    CHECK(read(own, &(char){1}, 1) == 1);
    close(own);
}

static void close_twice(void)
{
    int own = open("/dev/null", O_RDONLY);
    pthread_t other = spawn(use_own_file);
    close(own);
    if (buggy()) {
        close(own);
    }
    join(other);
}

static void read_at(off_t offset)
{
    char byte = 0;
    if (buggy()) {
        CHECK(lseek(file, offset, SEEK_SET) == offset && read(file, &byte, 1) >= 0);
    } else {
        CHECK(pread(file, &byte, 1, offset) == 1);
    }
    CHECK(byte == 'a' + offset);
}

static void read_first(void)
{
    read_at(0);
}

static void read_third(void)
{
    read_at(2);
}

static void share_offset(void)
{
    file = memfd_create("letters", 0);
    CHECK(write(file, "abcd", 4) == 4);
    together(read_first, read_third);
}

static void print_line(void)
{
    FILE *out = fdopen(ends[1], "w");
    CHECK(fputs("hello\n", out) >= 0 && fclose(out) == 0);
}

static void scan_line(void)
{
    char line[16];
    FILE *in = fdopen(ends[0], "r");
    CHECK(fgets(line, sizeof line, in) && strcmp(line, "hello\n") == 0 && fgetc(in) == EOF);
    fclose(in);
}

/* The name of its directory must not make it pass for a file of debug information. */
static const char fifo[] = "build.debug/fifo";

static void print_to_fifo(void)
{
    ends[1] = open(fifo, O_WRONLY);
    print_line();
}

static void scan_from_fifo(void)
{
    ends[0] = open(fifo, O_RDONLY);
    scan_line();
}

static struct sockaddr_in address = {.sin_family = AF_INET};

static void print_to_socket(void)
{
    ends[1] = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(connect(ends[1], (struct sockaddr *)&address, sizeof address) == 0);
    print_line();
}

static void scan_from_socket(void)
{
    ends[0] = accept(file, NULL, NULL);
    scan_line();
}

static void streams(void)
{
    CHECK(pipe(ends) == 0);
    together(print_line, scan_line);

    CHECK(mkdir("build.debug", 0700) == 0 && mkfifo(fifo, 0600) == 0);
    together(print_to_fifo, scan_from_fifo);
    CHECK(unlink(fifo) == 0 && rmdir("build.debug") == 0);

    file = socket(AF_INET, SOCK_STREAM, 0);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    CHECK(bind(file, (struct sockaddr *)&address, sizeof address) == 0 && listen(file, 1) == 0);
    CHECK(getsockname(file, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    together(print_to_socket, scan_from_socket);
}

static void send_whole_file(void)
{
    CHECK(sendfile(ends[1], file, &(off_t){0}, MORE_THAN_FITS) == MORE_THAN_FITS);
}

static void receive_whole_file(void)
{
    static char bytes[MORE_THAN_FITS];
    enum { QUARTER = MORE_THAN_FITS / 4, HALF = 2 * QUARTER };
    struct iovec parts[] = {{bytes, QUARTER}, {bytes + QUARTER, QUARTER}};
    CHECK(recvmsg(ends[0], &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_WAITALL) ==
          HALF);
    CHECK(recv(ends[0], bytes + HALF, HALF, MSG_WAITALL) == HALF);
}

static void send_file(void)
{
    file = memfd_create("zeros", 0);
    CHECK(ftruncate(file, MORE_THAN_FITS) == 0 && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    CHECK(setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &(int){16384}, sizeof(int)) == 0);
    together(send_whole_file, receive_whole_file);
}

static void write_much(void)
{
    static const char bytes[MORE_THAN_FITS];
    CHECK(write(ends[1], bytes, sizeof bytes) == MORE_THAN_FITS);
}

static void read_much(void)
{
    char bytes[4096];
    for (ssize_t total = 0, got; total < MORE_THAN_FITS; total += got) {
        CHECK((got = read(ends[0], bytes, sizeof bytes)) > 0);
    }
}

static void fill_terminal(void)
{
    CHECK(openpty(&ends[0], &ends[1], NULL, NULL, NULL) == 0);
    together(write_much, read_much);
}

static atomic_int holders;

static void hold_file_lock(void)
{
    int own = open("lock", O_RDWR | O_CREAT, 0600);
    CHECK(flock(own, buggy() ? LOCK_SH : LOCK_EX) == 0);
    CHECK(++holders == 1);
    holders--;
    close(own);
}

static void file_locks(void)
{
    together(hold_file_lock, hold_file_lock);
}

static void print_and_add(void)
{
    for (int i = 0; i < 3; i++) {
        puts("a line");
    }
    add_twice();
}

const behaviour file_behaviours[] = {
    {"close_twice", close_twice},
    {"share_offset", share_offset},
    {"streams", streams},
    {"send_file", send_file},
    {"fill_terminal", fill_terminal},
    {"file_locks", file_locks},
    {"print_and_add", print_and_add},
    {0},
};
