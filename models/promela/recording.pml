/* Recording, the external event, and the lock order. Threads submit to two in-order queues, set
 * their external events, wait, and begin and end a recording.
 *
 * A submission runs live, becomes a node or is refused: exactly one. None runs live on a queue that
 * records, none becomes a node of a recording that has ended, and none passes an external event.
 *
 * Left out: running the commands, which event_chain.pml has; builders; releasing the graph. */
#include "common.inc"

#define JOIN_LOCKS_QUEUE_TWICE 1 /* rejected: deadlock */
#define THE_SAME_BUT_CHECKED 2   /* rejected: lock_order */
#define END_LOCKS_QUEUES 3       /* rejected: deadlock */
#define SWAP_IGNORES_LOCKED 4    /* rejected: live_while_recording */
#define UNLOCK_IGNORES_SLOT 5    /* rejected: passed_external */
#define LOCKED_BY_A_STORE 6      /* rejected: lost */
#define NODE_ALSO_RUNS 7         /* rejected: doubled */
#define OPEN_CHECKED_UNLOCKED 8  /* rejected: node_after_end */
#define ANY_RECORDING_ADMITS 9   /* rejected: joined_ended */
#define WAIT_EMPTIES_ANY_SLOT 10 /* rejected: passed_external */
#define SPIN_ON_LOCKED 11        /* rejected: cycle */
#define JOIN_BY_EXTERNAL 12      /* rejected: reachable */
#define JOIN_IS_TOO_LATE 13      /* rejected: reachable */
#define SWAP_FINDS_LOCKED 14     /* rejected: reachable */

FAULT lost, doubled, live_while_recording, node_after_end, joined_ended, passed_external;

#define GRAPH 2 /* locks 0 and 1 are the queues' */
#define LOCKS 3
#define RANK(lock) ((lock) == GRAPH -> 3 : 2)
#include "locks.inc"

/* A handle is NULL, one of two live events, or a node. */
#define LIVE_A 1
#define LIVE_B 2
#define NODE(index) (3 + (index))
#define IS_NODE(handle) ((handle) >= NODE(0))

/* A queue. Its tail is the latest live command << 1, plus LOCKED. */
#define LOCKED 1
byte tail[2];
byte external[2];
byte recording[2]; /* the serial that it joined, or 0 */

/* The graph. */
byte serial, last_serial, recording_start, node_count;

/* Only the checks read these. */
#define COMMANDS 8
byte before[COMMANDS]; /* the live command that each one follows */
byte accepted, recorded; /* a bit for each command */
byte first_node_serial;

#define BIT(command) (1 << (command))
#define IS_OPEN(q) (recording[q] != 0 && recording[q] == serial)

/* models src/core/queue/queue.c: rondo__queue_hold_tail_locked */
inline lock_queue(q) {
    lock(q);
    word = tail[q];
    if
    :: word & LOCKED -> word = 0
    :: else -> d_step { tail[q] = (BROKEN(LOCKED_BY_A_STORE) -> word : tail[q]) | LOCKED; word = 0 }
    fi
}

/* models src/core/queue/queue.c: rondo__queue_unlock */
inline unlock_queue(q) {
    tail[q] = (recording[q] == 0 && (external[q] == 0 || BROKEN(UNLOCK_IGNORES_SLOT))
                   -> tail[q] & ~LOCKED : tail[q]);
    unlock(q)
}

/* Leaves recording[q] set only if it is open. It looks without the graph's lock.
 * models src/graph/record/recording.c: rondo__recording_continues_locked rondo__recording_is_open
 * models src/graph/record/recording.c: rondo__recording_leave */
inline leave_if_ended(q) {
    recording[q] = (IS_OPEN(q) -> recording[q] : 0)
}

/* models src/graph/record/recording.c: rondo__recording_join */
inline join(q) {
    d_step {
        assert(taken[q] && taken[GRAPH]);
        if
        :: serial == 0 -> recording_start = node_count; last_serial++; serial = last_serial
        :: else
        fi;
        recording[q] = last_serial
    }
}

/* A refusal names the graph, and takes its lock for that.
 * models src/graph/record/graph.c: rondo__graph_name rondo__node_name */
inline name_the_graph() {
    lock(GRAPH);
    unlock(GRAPH)
}

/* models src/graph/record/recording.c: rondo_graph_begin_recording begin_locked */
inline begin_recording(q) {
    lock_queue(q);
    leave_if_ended(q);
    if
    :: recording[q] != 0 -> name_the_graph()
    :: else -> lock(GRAPH); join(q); unlock(GRAPH)
    fi;
    unlock_queue(q)
}

/* models src/graph/record/recording.c: rondo_graph_end_recording */
inline end_recording() {
    lock(GRAPH);
    serial = 0;
    if
    :: BROKEN(END_LOCKS_QUEUES) -> lock_queue(1); recording[1] = 0; unlock_queue(1)
    :: else
    fi;
    unlock(GRAPH)
}

/* models src/core/queue/queue_wait.c: rondo_queue_set_external_event */
inline set_external(q, handle) {
    lock_queue(q);
    external[q] = handle;
    unlock_queue(q)
}

/* models src/core/queue/queue_wait.c: frontier_for_wait try_read_frontier check_live_locked await_frontier */
inline wait_for_queue(q) {
    if
    :: !(tail[q] & LOCKED)
    :: else ->
       lock_queue(q);
       leave_if_ended(q);
       if
       :: recording[q] != 0 || IS_NODE(external[q]) -> name_the_graph()
       :: else -> awaited = external[q]
       fi;
       unlock_queue(q)
    fi;
    ASSERT_UNLOCKED();
    if
    :: awaited != 0 ->
       lock_queue(q);
       d_step {
           if
           :: external[q] == awaited || BROKEN(WAIT_EMPTIES_ANY_SLOT) ->
              FORBID(passed_external, external[q] != 0 && external[q] != awaited);
              external[q] = 0
           :: else
           fi;
           awaited = 0
       };
       unlock_queue(q)
    :: else
    fi
}

#define NEEDS_LOCK 0
#define PLACED 1
#define RECORDED 2
#define REFUSED 3

/* models src/core/queue/submit.c: place_in_order */
inline place(q, locked) {
    word = tail[q];
    do
    :: word & LOCKED && !locked && !BROKEN(SWAP_IGNORES_LOCKED) ->
       WITNESS(SWAP_FINDS_LOCKED);
       if
       :: BROKEN(SPIN_ON_LOCKED) -> word = tail[q]
       :: else -> break
       fi
    :: else ->
       if
       :: d_step { tail[q] != word -> word = tail[q] }
       :: d_step {
              tail[q] == word ->
              FORBID(doubled, recorded & BIT(command));
              FORBID(passed_external, !locked && external[q] != 0);
              FORBID(live_while_recording, IS_OPEN(q));
              tail[q] = command << 1 | locked;
              before[command] = word >> 1;
              result = PLACED
          };
          break
       fi
    od;
    word = 0
}

/* Returns with `word` set if the command belongs in the graph, which is then locked.
 * models src/graph/record/record.c: lock_target first_node */
inline lock_target(q, listed) {
    if
    :: recording[q] != 0 ->
       word = (BROKEN(OPEN_CHECKED_UNLOCKED) && IS_OPEN(q));
       lock(GRAPH);
       if
       :: word || IS_OPEN(q) -> word = 1
       :: else -> unlock(GRAPH); recording[q] = 0
       fi
    :: else
    fi;
    if
    :: !word && (IS_NODE(listed) || IS_NODE(external[q])) ->
       if
       :: (BROKEN(JOIN_LOCKS_QUEUE_TWICE) || BROKEN(THE_SAME_BUT_CHECKED)) && !IS_NODE(listed) ->
          begin_recording(q)
       :: else
       fi;
       lock(GRAPH);
       word = 1
    :: else
    fi
}

#define IS_FOREIGN(handle) ((handle) != 0 && !IS_NODE(handle))

/* models src/graph/record/recording.c: rondo__recording_admits */
#define ADMITS(handle) \
    (IS_NODE(handle) && serial != 0 && \
     ((handle) >= NODE(recording_start) || BROKEN(ANY_RECORDING_ADMITS)))

/* models src/graph/record/record.c: rondo__record_locked record_into_locked join_and_add_locked
 * models src/graph/record/record.c: add_node_locked commit_node refuse_foreign */
inline record(q, listed) {
    word = 0;
    if
    :: IS_FOREIGN(listed) || IS_FOREIGN(external[q]) ->
       result = REFUSED;
       unlock(GRAPH);
       name_the_graph()
    :: else ->
       atomic {
           if
           :: recording[q] != 0 -> result = RECORDED
           :: recording[q] == 0 && (ADMITS(listed) || ADMITS(external[q])) ->
              FORBID(joined_ended, first_node_serial != serial);
              if
              :: listed == 0 -> WITNESS(JOIN_BY_EXTERNAL)
              :: else
              fi;
              join(q);
              result = RECORDED
           :: else -> WITNESS(JOIN_IS_TOO_LATE); result = REFUSED
           fi;
           if
           :: result == RECORDED ->
              FORBID(node_after_end, !IS_OPEN(q));
              recorded = recorded | BIT(command);
              node_count++
           :: else
           fi
       };
       unlock(GRAPH)
    fi
}

/* models src/core/queue/submit.c: submit try_without_lock submit_under_lock place_locked */
inline submit(q, listed) {
    if
    :: !IS_NODE(listed) && !(tail[q] & LOCKED) -> place(q, 0)
    :: else
    fi;
    if
    :: result == NEEDS_LOCK ->
       lock_queue(q);
       lock_target(q, listed);
       if
       :: word -> record(q, listed)
       :: else
       fi;
       if
       :: result == NEEDS_LOCK || (result == RECORDED && BROKEN(NODE_ALSO_RUNS)) ->
          place(q, LOCKED)
       :: else
       fi;
       external[q] = (result == REFUSED -> external[q] : 0);
       unlock_queue(q)
    :: else
    fi;
    d_step { accepted = accepted | (result == REFUSED -> 0 : BIT(command)); result = NEEDS_LOCK }
}

#define SUBMIT 1
#define SET_EXTERNAL 2
#define WAIT 4
#define BEGIN 8
#define END 16
#define ANY 31

byte calls_on_queue_0 = BEGIN; /* queue 1 takes any */

/* Makes one of the calls in `first`, and then one of those in `second`. Its submissions are numbered
 * from `command`. */
proctype thread(byte command; byte first; byte second) {
    byte held, word, result, awaited, queue, handle;
    do
    :: first == 0 -> break
    :: else ->
       if
       :: queue = 1
       :: d_step { first & calls_on_queue_0 -> first = first & calls_on_queue_0 }
       fi;
       if
       :: first & SUBMIT ->
          if
          :: handle = 0
          :: handle = NODE(0)
          fi;
          submit(queue, handle)
       :: first & SET_EXTERNAL ->
          if
          :: handle = NODE(0)
          :: handle = LIVE_B
#ifdef LARGE
          :: handle = 0
#endif
          fi;
          set_external(queue, handle)
       :: first & WAIT -> wait_for_queue(queue)
       :: first & BEGIN -> begin_recording(queue)
       :: first & END -> end_recording()
       fi;
       d_step { first = second; second = 0; command++; queue = 0; handle = 0 }
    od;
    unfinished--
}

init {
    byte q, command, live;
    atomic {
        choose_variant();
        order_unchecked = BROKEN(JOIN_LOCKS_QUEUE_TWICE) || BROKEN(END_LOCKS_QUEUES);

        /* Queue 0 has recorded one node. Queue 1 is live, perhaps with an external event. */
        serial = 1; last_serial = 1; first_node_serial = 1; node_count = 1;
        recording[0] = 1;
        tail[0] = LOCKED;
        if
        :: skip
        :: external[1] = LIVE_A; tail[1] = LOCKED
        fi;
#ifdef LARGE
        /* A third thread, or any call on either queue. Both at once outgrow 4 GB. */
        if
        :: unfinished = 3;
           run thread(1, ANY, ANY);
           run thread(3, ANY, 0);
           run thread(5, ANY, 0)
        :: unfinished = 2;
           calls_on_queue_0 = ANY & ~END;
           run thread(1, ANY, ANY);
           run thread(3, ANY, ANY)
        fi
#else
        unfinished = 2;
        run thread(1, ANY, ANY);
        run thread(3, ANY, ANY)
#endif
    };
    await_the_end();
    d_step {
        for (q : 0 .. 1) {
            command = tail[q] >> 1;
            do
            :: command == 0 -> break
            :: else ->
               FORBID(doubled, (live | recorded) & BIT(command));
               live = live | BIT(command);
               command = before[command]
            od
        };
        FORBID(lost, (live | recorded) != accepted)
    }
}
