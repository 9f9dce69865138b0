# Reads a table as bench/compare prints it, and then prints docs/reference/performance.md with those figures in
# the rows of `device`. The rows of "sycl" and "sycl-cuda" take the side SYCL for their own.
BEGIN {
    FS = " *[|] *"
    own_side = device ~ /^sycl/ ? "SYCL" : "Rondo"
}

function grouped(value,    text) {
    text = sprintf(value < 1 ? "%.3g" : value < 10 ? "%.2f" : value < 100 ? "%.1f" : "%.0f", value)
    while (text ~ /^[0-9][0-9][0-9][0-9]/) {
        sub(/[0-9][0-9][0-9](,|$)/, ",&", text)
    }
    return text
}

function quotient(a, b) {
    return sprintf(a / b < 0.1 ? "%.2g" : "%.2f", a / b)
}

function meets(value, target,    words) {
    split(target, words, " ")
    gsub(/,/, "", words[2])
    return words[1] == "≥" ? value + 0 >= words[2] + 0 : value + 0 <= words[2] + 0
}

function bare(cell) {
    gsub(/`/, "", cell)
    return cell
}

function other_peers(name, peer,    i, list) {
    for (i = 4; i <= last_side; i++) {
        if ((name, side[i]) in figure && side[i] != peer && side[i] !~ /^(SYCL|Tenfold|Crowded)$/) {
            list = list (list ? "; " : "") side[i] " " grouped(figure[name, side[i]])
        }
    }
    return list
}

# The peer is a side, or another workload of Rondo's, or nothing: then the target is a plain limit.
function target_row(name, peer, target,    key, own, ratio, verdict) {
    key = peer ~ /^`/ ? bare(peer) SUBSEP "Rondo" : name SUBSEP peer
    if (!((name, own_side) in figure) || (peer != "" && !(key in figure))) {
        return $0
    }
    own = figure[name, own_side]
    ratio = peer == "" ? "" : quotient(own, figure[key])
    verdict = target == "" ? "" : meets(peer == "" ? own : ratio, target) ? "yes" : "**no**"
    return sprintf("| %s | `%s` | %s | %s | %s | %s | %s | %s | %s |", device, name, grouped(own), peer,
                   peer == "" ? "" : grouped(figure[key]), ratio, target, verdict, own_side == "SYCL" ? "" : other_peers(name, peer))
}

function scaling_row(name) {
    if (!((name, "Tenfold") in figure && (name, "Crowded") in figure)) {
        return $0
    }
    return sprintf("| `%s` | %s | %s |", name, quotient(figure[name, "Tenfold"], figure[name, "Rondo"]),
                   quotient(figure[name, "Crowded"], figure[name, "Rondo"]))
}

FILENAME == ARGV[1] && $2 == "Workload" {
    for (last_side = 3; last_side < NF; last_side++) {
        side[last_side] = $last_side
    }
}

FILENAME == ARGV[1] {
    for (i = 3; i < NF; i++) {
        if ($i ~ /^-?[0-9]/) {
            figure[$2, side[i]] = $i + 0
            measured = 1
        }
    }
    next
}

!measured {
    print "bench/publish: " ARGV[1] " has no table of bench/compare" >"/dev/stderr"
    exit 2
}

{
    print (NF == 11 && $2 == device ? target_row(bare($3), $5, $8) : NF == 5 ? scaling_row(bare($2)) : $0)
}
