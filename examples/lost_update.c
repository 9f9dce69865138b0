/* A program with a threading bug, for the scheduler to find.
 *
 * Two host tasks each pay into one account. Every access to the balance holds the lock, so there is
 * no data race for ThreadSanitizer to report, and a plain run all but always passes. But the lock
 * is let go between reading the balance and writing it, and a deposit that lands there is lost.
 *
 *     rondo cc lost_update.c -o lost_update
 *     rondo explore -- ./lost_update
 */
#include <pthread.h>
#include <rondo/rondo.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int balance;

static int get_balance(void)
{
    pthread_mutex_lock(&lock);
    int value = balance;
    pthread_mutex_unlock(&lock);
    return value;
}

static void set_balance(int value)
{
    pthread_mutex_lock(&lock);
    balance = value;
    pthread_mutex_unlock(&lock);
}

static int deposit(void *amount)
{
    set_balance(get_balance() + *(int *)amount);
    return 0;
}

int main(void)
{
    int amounts[] = {30, 70};
    rondo_device *device = NULL;
    rondo_queue *queue = NULL;
    if (rondo_device_select("host:*", &device) != RONDO_OK ||
        rondo_queue_create(device, RONDO_QUEUE_OUT_OF_ORDER, &queue) != RONDO_OK ||
        rondo_host_task(queue, deposit, &amounts[0], NULL, NULL) != RONDO_OK ||
        rondo_host_task(queue, deposit, &amounts[1], NULL, NULL) != RONDO_OK ||
        rondo_queue_wait(queue) != RONDO_OK) {
        fprintf(stderr, "%s\n", rondo_last_error());
        return 2;
    }
    rondo_queue_release(queue);

    int paid = amounts[0] + amounts[1];
    printf("paid in %d, and the balance is %d\n", paid, get_balance());
    return get_balance() == paid ? 0 : 1;
}
