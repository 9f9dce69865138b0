# rondo_graph_write_dot, as Graphviz reads it.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    needs dot jq
}

@test "Graphviz reads the graph's label, edges and nodes" {
    exits 0 inspect_subject diamond graph.dot
    exits 0 dot -Tjson0 -o graph.json graph.dot
    holds graph.json '.label == "graph \"step\""'
    holds graph.json '[.edges[] | [.tail, .head]] | sort == [[0, 1], [0, 2], [1, 3], [2, 3]]'
    holds graph.json '[.objects[].label | split("\\n")] == [
        ["0: fill of 64 bytes", "top", "queue \"left\""],
        ["1: kernel carry, 5 x 1 x 1", "queue \"left\""],
        ["2: copy of 32 bytes", "queue \"right\""],
        ["3: host task", "queue \"left\""]]'
}

@test "a loop is a cluster, with an edge back to its condition" {
    exits 0 inspect_subject loop
    exits 0 dot -Tjson0 -o graph.json loop.dot
    holds graph.json '[.objects[].label | split("\\n")[0]]
                      == ["while", "0: end of while", "condition", "2: host task"]'
    holds graph.json '[.edges[] | [.tail, .head]] | sort == [[1, 2], [2, 3], [3, 1]]'
}

@test "a file that cannot be written is an error that names the cause" {
    exits 0 inspect_subject diamond missing/graph.dot
    says '^rondo_graph_write_dot: cannot write "missing/graph.dot": No such file or directory$'
    exits 0 inspect_subject diamond /dev/full
    says 'cannot write "/dev/full": No space left on device$'
}
