# Prints the header $HEADER with all that it includes from $DIRECTORIES, one a line, put in place, so
# that a compiler with no files can build it. Conditionals and line numbers stay as they are. Lists
# the files that it read in $READ.

function fail(message) {
    print "rondo kernels: " message >"/dev/stderr"
    exit 2
}

function readable(path,    line, result) {
    if (path in open_now)
        return 1
    result = (getline line <path)
    close(path)
    return result >= 0
}

function resolve(name, quoted, from,    beside, i) {
    beside = from
    sub(/[^\/]*$/, "", beside)
    if (name ~ /^\//)
        return readable(name) ? name : ""
    if (quoted && readable(beside name))
        return beside name
    for (i = 1; i <= directory_count; i++)
        if (directories[i] != "" && readable(directories[i] "/" name))
            return directories[i] "/" name
    return ""
}

function place(path, number) {
    sub(/.*\//, "", path)
    gsub(/[^A-Za-z0-9_.+ -]/, "_", path)
    print "#line " number " \"" path "\""
}

# A GPU has no C library, and gets what it needs of that from the dialect.
function host_only(line) {
    print "#ifdef RONDO__UNIT\n" line "\n#endif"
}

function include(line, from, depth,    name, quoted, path) {
    name = line
    sub(/^[^<"]*/, "", name)
    quoted = name ~ /^"/
    name = substr(name, 2)
    sub(/[>"].*/, "", name)
    if (name ~ /^rondo\/(rondo|kernel)\.h$/) {
        print "#include <rondo/kernel.h>"
        host_only("#include <" name ">")
    } else if (name ~ /^rondo\/kernel\//)
        print "#include <rondo/kernel.h>"
    else if ((path = resolve(name, quoted, from)) != "")
        flatten(path, depth + 1)
    else if (quoted)
        print "#error \"" name " was not found; give rondo kernels its directory with -I\""
    else
        host_only("#include <" name ">")
}

function flatten(path, depth,    line, number, result) {
    if (path in open_now || path in only_once)
        return
    if (depth > 64)
        fail("the includes of \"" ENVIRON["HEADER"] "\" are nested past the limit of 64")
    open_now[path]
    print path >ENVIRON["READ"]
    place(path, 1)
    while ((result = (getline line <path)) > 0) {
        if (++lines > 1000000)
            fail("\"" ENVIRON["HEADER"] "\" and its includes are past the limit of a million lines")
        sub(/\r$/, "", line)
        if (++number == 1)
            sub(/^\357\273\277/, "", line)
        if (line ~ /^[ \t]*#[ \t]*pragma[ \t]+once/) {
            only_once[path]
            print ""
        } else if (line ~ /^[ \t]*#[ \t]*include[ \t]*[<"]/) {
            include(line, path, depth)
            place(path, number + 1)
            shifted[path]
        } else {
            print line
            # A branch that is not taken skips its #line too.
            if (path in shifted && line ~ /^[ \t]*#[ \t]*(else|elif|endif)/ && line !~ /\\$/)
                place(path, number + 1)
        }
    }
    if (result < 0)
        fail("cannot read \"" path "\"")
    close(path)
    delete open_now[path]
}

BEGIN {
    directory_count = split(ENVIRON["DIRECTORIES"], directories, "\n")
    flatten(ENVIRON["HEADER"], 0)
}
