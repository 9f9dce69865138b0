/* Reading and writing. A call that would block waits in the scheduler first. */
#include "sim/process/watchdog.h"
#include "sim/sched/descriptor_wait.h"
#include "sim/sched/run.h"
#include "sim/sched/virtual_time.h"
#include "sim/syscall/descriptor_table.h"
#include "sim/syscall/machine.h"

#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <sys/msg.h>
#include <sys/socket.h>
#include <sys/uio.h>

typedef struct transfer {
    const sim_call *call;
    int descriptor;
    sim_operation operation;
    sim_descriptor_type type;
    bool blocks; /* the real call might block, so the scheduler must wait first */
} transfer;

static bool is_message_queue(const sim_call *call)
{
    return call->number == SYS_mq_timedsend || call->number == SYS_mq_timedreceive;
}

static int socket_flags(const sim_call *call)
{
    switch (call->number) {
    case SYS_recvfrom:
    case SYS_sendto:
    case SYS_recvmmsg:
    case SYS_sendmmsg:
        return (int)call->arguments[3];
    case SYS_recvmsg:
    case SYS_sendmsg:
        return (int)call->arguments[2];
    default:
        return 0;
    }
}

static transfer describe(const sim_call *call, int descriptor, sim_operation operation)
{
    transfer own = {call, descriptor, operation, rondo__sim_descriptor_type(descriptor), false};
    if (own.type != SIM_DESCRIPTOR_FILE || is_message_queue(call)) {
        long mode = SIM_SYSCALL(SYS_fcntl, descriptor, F_GETFL);
        bool wrong_end = (mode & O_ACCMODE) == (operation == SIM_OP_SEND ? O_RDONLY : O_WRONLY);
        own.blocks = !(socket_flags(call) & (MSG_DONTWAIT | MSG_ERRQUEUE)) &&
                     !(mode & O_NONBLOCK) && !wrong_end;
    }
    return own;
}

static int socket_option(int socket, int level, int name)
{
    int value = 0;
    SIM_SYSCALL(SYS_getsockopt, socket, level, name, (long)&value,
                (long)&(socklen_t){sizeof value});
    return value;
}

static uint64_t deadline_of(const transfer *own)
{
    if (is_message_queue(own->call)) {
        return rondo__sim_deadline_at(CLOCK_REALTIME, (struct timespec *)own->call->arguments[4]);
    }
    struct timeval limit = {0};
    SIM_SYSCALL(SYS_getsockopt, own->descriptor, SOL_SOCKET,
                own->operation == SIM_OP_SEND ? SO_SNDTIMEO : SO_RCVTIMEO, (long)&limit,
                (long)&(socklen_t){sizeof limit});
    struct timespec time = {limit.tv_sec, limit.tv_usec * 1000};
    return rondo__sim_deadline_after(time.tv_sec || time.tv_nsec ? &time : NULL);
}

/* Waits until the real call will not block. Returns 0, or the call's error. */
static long await(const transfer *own)
{
    if (!own->blocks) {
        return 0;
    }
    struct pollfd wanted = {own->descriptor, own->operation == SIM_OP_SEND ? POLLOUT : POLLIN, 0};
    uint64_t deadline = deadline_of(own);
    long error =
        rondo__sim_descriptor_await(own->call, &wanted, 1, deadline, deadline == SIM_NEVER);
    return error == -ETIMEDOUT && !is_message_queue(own->call) ? -EAGAIN : error;
}

static long used(const transfer *own, long result)
{
    return rondo__sim_descriptor_used(own->operation, own->call, own->descriptor, result);
}

static long await_and_perform(const transfer *own, const sim_call *call)
{
    long error = await(own);
    return error ? error : used(own, sim_perform(call));
}

/* `whole` gets the buffer of a call that has only one. Returns no data for other calls. */
static struct msghdr message_of(const sim_call *call, struct iovec *whole)
{
    const long *given = call->arguments;
    *whole = (struct iovec){(void *)given[1], (size_t)given[2]};
    switch (call->number) {
    case SYS_write:
        return (struct msghdr){.msg_iov = whole, .msg_iovlen = given[2] > 0};
    case SYS_writev:
        return (struct msghdr){.msg_iov = (void *)given[1], .msg_iovlen = (size_t)given[2]};
    case SYS_recvfrom:
        return (struct msghdr){.msg_iov = whole, .msg_iovlen = 1};
    case SYS_sendto:
        return (struct msghdr){.msg_name = (void *)given[4],
                               .msg_namelen = (socklen_t)given[5],
                               .msg_iov = whole,
                               .msg_iovlen = 1};
    case SYS_recvmsg:
    case SYS_sendmsg:
        return *(const struct msghdr *)given[1];
    default:
        return (struct msghdr){0};
    }
}

/* The rest of the buffer that has the message's byte `offset`; empty at the message's end. */
static struct iovec piece_at(const struct msghdr *message, size_t offset)
{
    for (size_t i = 0; i < message->msg_iovlen; offset -= message->msg_iov[i++].iov_len) {
        const struct iovec part = message->msg_iov[i];
        if (offset < part.iov_len) {
            return (struct iovec){(char *)part.iov_base + offset, part.iov_len - offset};
        }
    }
    return (struct iovec){0};
}

/* MSG_WAITALL may take several waits. The program's own call gets the first part, with any address
 * and control data, and plain receives fill the rest of its buffers. */
static long receive_all(const transfer *own)
{
    struct iovec whole;
    const struct msghdr message = message_of(own->call, &whole);
    const int flags = socket_flags(own->call) & ~MSG_WAITALL;
    sim_call first = *own->call;
    first.arguments[first.number == SYS_recvmsg ? 2 : 3] = flags;
    long got = await_and_perform(own, &first);
    size_t done = got > 0 ? (size_t)got : 0;
    for (struct iovec rest; got > 0 && (rest = piece_at(&message, done)).iov_len > 0;) {
        got = await_and_perform(
            own, &(sim_call){SYS_recvfrom,
                             {own->descriptor, (long)rest.iov_base, (long)rest.iov_len, flags}});
        done += got > 0 ? (size_t)got : 0;
    }
    return done > 0 ? (long)done : got;
}

static long receive_scheduled(const sim_call *call)
{
    rondo__sim_descriptor_step(SIM_OP_RECEIVE);
    transfer own = describe(call, (int)call->arguments[0], SIM_OP_RECEIVE);
    own.blocks &= (call->number != SYS_read && call->number != SYS_readv) || call->arguments[2] > 0;
    if (own.blocks && (call->number == SYS_recvfrom || call->number == SYS_recvmsg) &&
        (socket_flags(call) & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL &&
        socket_option(own.descriptor, SOL_SOCKET, SO_TYPE) == SOCK_STREAM) {
        return receive_all(&own);
    }
    sim_call first_only = *call;
    first_only.arguments[3] |= call->number == SYS_recvmmsg ? MSG_WAITFORONE : 0;
    long result = await_and_perform(&own, &first_only);
    if (own.type == SIM_DESCRIPTOR_EVENTS && result >= (long)sizeof(siginfo_t)) {
        rondo__sim_signals_refresh(); /* it may be a signalfd */
    }
    return result;
}

long rondo__sim_model_receive(const sim_call *call)
{
    sim_descriptor_origin origin = rondo__sim_origin_of((int)call->arguments[0]);
    if (origin == SIM_FROM_SEED && call->number == SYS_read) {
        return rondo__sim_random_fill((void *)call->arguments[1], (size_t)call->arguments[2]);
    }
    return sim_is_scheduled(origin) ? receive_scheduled(call) : rondo__sim_perform_unwatched(call);
}

/* An answer from another machine, or from a name server, takes real time. */
static void note_peer(const struct sockaddr *address)
{
    enum { DNS_PORT = 53, LOOPBACK_NETWORK = 127 };
    const struct sockaddr_in *version4 = (const void *)address;
    const struct sockaddr_in6 *version6 = (const void *)address;
    if (!address || (address->sa_family != AF_INET && address->sa_family != AF_INET6)) {
        return;
    }
    const uint8_t *bytes = address->sa_family == AF_INET ? (const uint8_t *)&version4->sin_addr
                                                         : version6->sin6_addr.s6_addr;
    bool is_local =
        bytes[0] == 0 || (address->sa_family == AF_INET && bytes[0] == LOOPBACK_NETWORK);
    rondo__sim_run.uses_network |= !is_local || ntohs(version4->sin_port) == DNS_PORT;
}

/* Nagle's algorithm would hold data back until a real timer fires. Switching it off sends that data
 * now. */
static void push_data(int socket)
{
    enum { NO_DELAY = 1 }; /* TCP_NODELAY */
    int value = 1;
    SIM_SYSCALL(SYS_getsockopt, socket, IPPROTO_TCP, NO_DELAY, (long)&value,
                (long)&(socklen_t){sizeof value});
    for (int setting = 1; value == 0 && setting >= 0; setting--) {
        SIM_SYSCALL(SYS_setsockopt, socket, IPPROTO_TCP, NO_DELAY, (long)&setting, sizeof setting);
    }
}

/* Makes the call with O_NONBLOCK set on the descriptor. */
static long perform_at_once(const sim_call *call, int descriptor)
{
    long mode = SIM_SYSCALL(SYS_fcntl, descriptor, F_GETFL);
    SIM_SYSCALL(SYS_fcntl, descriptor, F_SETFL, mode | O_NONBLOCK);
    long result = sim_perform(call);
    SIM_SYSCALL(SYS_fcntl, descriptor, F_SETFL, mode);
    return result;
}

static long send_at_once(const transfer *own, const struct msghdr *message)
{
    if (own->type == SIM_DESCRIPTOR_SOCKET) {
        int flags = socket_flags(own->call) | MSG_DONTWAIT;
        return sim_perform(&(sim_call){SYS_sendmsg, {own->descriptor, (long)message, flags}});
    }
    sim_call call = {SYS_writev,
                     {own->descriptor, (long)message->msg_iov, (long)message->msg_iovlen}};
    return own->type == SIM_DESCRIPTOR_PIPE ? sim_perform(&call)
                                            : perform_at_once(&call, own->descriptor);
}

/* Waits for room, and sends what fits. Other processes often share a pipe's flags, so it keeps
 * them; if it polls as writable, it has room for PIPE_BUF bytes. */
static long send_some(const transfer *own, const struct msghdr *message)
{
    for (bool may_be_full = own->type == SIM_DESCRIPTOR_PIPE;; may_be_full = true) {
        long error = may_be_full ? await(own) : 0;
        if (error) {
            return error;
        }
        long sent = send_at_once(own, message);
        if (sent != -EAGAIN) {
            return used(own, sent);
        }
    }
}

/* A blocking send returns only when everything is sent, which may take several waits. */
static long send_all(const transfer *own, const struct msghdr *message)
{
    size_t most = own->type == SIM_DESCRIPTOR_PIPE ? PIPE_BUF : SIZE_MAX;
    size_t total = 0;
    for (size_t i = 0; i < message->msg_iovlen; i++) {
        total += message->msg_iov[i].iov_len;
    }
    long sent = total <= most ? send_some(own, message) : 0;
    size_t done = sent > 0 ? (size_t)sent : 0;
    while (sent >= 0 && done < total) {
        struct iovec piece = piece_at(message, done);
        piece.iov_len = piece.iov_len < most ? piece.iov_len : most;
        sent = send_some(own, &(struct msghdr){.msg_iov = &piece, .msg_iovlen = 1});
        done += sent > 0 ? (size_t)sent : 0;
    }
    return done > 0 ? (long)done : sent;
}

long rondo__sim_model_send(const sim_call *call)
{
    int descriptor = (int)call->arguments[0];
    if (!sim_is_scheduled(rondo__sim_origin_of(descriptor))) {
        return rondo__sim_perform_unwatched(call);
    }
    rondo__sim_descriptor_step(SIM_OP_SEND);
    transfer own = describe(call, descriptor, SIM_OP_SEND);
    struct iovec whole;
    struct msghdr message = message_of(call, &whole);
    note_peer(message.msg_name);
    bool is_socket = own.type == SIM_DESCRIPTOR_SOCKET;
    bool suits = is_socket || call->number == SYS_write || call->number == SYS_writev;
    long result = own.blocks && suits && message.msg_iovlen - 1 < IOV_MAX
                      ? send_all(&own, &message)
                      : await_and_perform(&own, call);
    if (is_socket && result > 0) {
        push_data(descriptor);
    }
    return result;
}

long rondo__sim_model_splice(const sim_call *call)
{
    bool is_sendfile = call->number == SYS_sendfile;
    int target = (int)call->arguments[is_sendfile ? 0 : call->number == SYS_tee ? 1 : 2];
    if (!sim_is_scheduled(rondo__sim_origin_of(target))) {
        return rondo__sim_perform_unwatched(call);
    }
    rondo__sim_descriptor_step(SIM_OP_SEND);
    transfer from = describe(call, (int)call->arguments[is_sendfile], SIM_OP_RECEIVE);
    transfer to = describe(call, target, SIM_OP_SEND);
    if (!is_sendfile && call->arguments[call->number == SYS_tee ? 3 : 5] & SPLICE_F_NONBLOCK) {
        return used(&to, sim_perform(call));
    }
    /* Unlike the other two, a blocking sendfile goes on until it has sent everything. */
    sim_call part = *call;
    long done = 0;
    long result = 0;
    do {
        result = await(&from);
        result = result ? result : await(&to);
        result = result
                     ? result
                     : used(&to, to.blocks ? perform_at_once(&part, target) : sim_perform(&part));
        done += result > 0 ? result : 0;
        part.arguments[3] = call->arguments[3] - done;
    } while (is_sendfile && to.blocks && result > 0 && part.arguments[3] > 0);
    return done > 0 ? done : result;
}

long rondo__sim_model_connect(const sim_call *call)
{
    int socket = (int)call->arguments[0];
    note_peer((const struct sockaddr *)call->arguments[1]);
    rondo__sim_descriptor_step(SIM_OP_SEND);
    transfer own = describe(call, socket, SIM_OP_SEND);
    if (!own.blocks) {
        return used(&own, sim_perform(call));
    }
    long result = used(&own, perform_at_once(call, socket));
    if (result == -EAGAIN) {
        /* A local listener's backlog is full, and there is nothing to poll. */
        long mode = SIM_SYSCALL(SYS_fcntl, socket, F_GETFL);
        SIM_SYSCALL(SYS_fcntl, socket, F_SETFL, mode | O_NONBLOCK);
        result = rondo__sim_retry((sim_retry){*call, .busy = -EAGAIN}, SIM_WAIT_DESCRIPTORS);
        SIM_SYSCALL(SYS_fcntl, socket, F_SETFL, mode);
        return used(&own, result);
    }
    if (result == -EINPROGRESS && (result = await(&own)) == 0) {
        result = -socket_option(socket, SOL_SOCKET, SO_ERROR);
    }
    return result;
}

long rondo__sim_model_message(const sim_call *call)
{
    bool sends = call->number == SYS_msgsnd;
    sim_operation operation = sends ? SIM_OP_SEND : SIM_OP_RECEIVE;
    sim_retry retry = {*call, .busy = sends ? -EAGAIN : -ENOMSG};
    long *flags = &retry.attempt.arguments[sends ? 3 : 4];
    bool blocks = !(*flags & IPC_NOWAIT);
    *flags |= IPC_NOWAIT;
    rondo__sim_descriptor_step(operation);
    long result = blocks ? rondo__sim_retry(retry, SIM_WAIT_DESCRIPTORS) : sim_perform(call);
    return rondo__sim_descriptor_used(operation, call, SIM_NO_DESCRIPTOR, result);
}
