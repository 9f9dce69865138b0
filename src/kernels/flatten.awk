# Prints the header $HEADER with all that it includes from $DIRECTORIES, one a line, put in place, so
# that a compiler with no files can build it. Conditionals and line numbers stay as they are. Lists
# the files that it read in $READ.

function fail(message) {
    print "rondo kernels: " message >"/dev/stderr"
    exit 2
}

# The one name of a file, however a path spells it, or "" if it is no file that can be read. The
# shell is asked, since mawk dies on reading a directory, which <memory> may well name.
function identity(path,    word, command) {
    if (!(path in identities)) {
        word = path
        gsub(/'/, "'\"'\"'", word)
        command = "p='" word "'; test -f \"$p\" && test -r \"$p\" && realpath -- \"$p\""
        identities[path] = ""
        command | getline identities[path]
        close(command)
    }
    return identities[path]
}

function readable(path) {
    return identity(path) != ""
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

function include(line, from,    name, quoted, path) {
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
        flatten(path)
    else if (quoted)
        print "#error \"" name " was not found; give rondo kernels its directory with -I\""
    else
        host_only("#include <" name ">")
}

# Whether a block comment is open after the line, given whether one was before it.
function ends_in_comment(line, inside,    token) {
    while (inside ? match(line, /\*\//) : match(line, /\/[*\/]|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/)) {
        token = substr(line, RSTART, 2)
        if (token == "//")
            return 0
        inside = token == "/*"
        line = substr(line, RSTART + RLENGTH)
    }
    return inside
}

# Numbers the branches of conditionals. `branches` is the stack of those that the text is in.
function follow_branches(line) {
    if (line ~ /^[ \t]*#[ \t]*(else|elif|endif)/)
        delete is_open[branches[nesting--]]
    if (line ~ /^[ \t]*#[ \t]*(if|else|elif)/)
        is_open[branches[++nesting] = ++branch_count]
}

function put(line) {
    print line
    follow_branches(line)
}

# `#pragma once` becomes a guard. `branch` is the one that has included the file.
function guard(file, branch) {
    if (!(file in guards))
        guards[file] = "RONDO__ONCE_" (++guard_count)
    copied_in[file] = branch
    return "#define " guards[file]
}

# This recurses through include and flatten, whose variables must fit mawk's stack 64 times.
function copy(path,    branch, line, number, result, was_comment, in_comment) {
    branch = branches[nesting]
    place(path, 1)
    while ((result = (getline line <path)) > 0) {
        if (++lines > 1000000)
            fail("\"" ENVIRON["HEADER"] "\" and its includes are past the limit of a million lines")
        sub(/\r$/, "", line)
        if (++number == 1)
            sub(/^\357\273\277/, "", line)
        was_comment = in_comment
        in_comment = ends_in_comment(line, was_comment)
        if (was_comment)
            print line
        else if (line ~ /^[ \t]*#[ \t]*pragma[ \t]+once/)
            print guard(identity(path), branch) (in_comment ? " /*" : "")
        else if (line ~ /^[ \t]*#[ \t]*include[ \t]*[<"]/) {
            include(line, path)
            place(path, number + !in_comment)
            if (in_comment)
                print "/*"
            shifted[path]
        } else {
            put(line)
            # A branch that is not taken skips its #line too.
            if (path in shifted && line ~ /^[ \t]*#[ \t]*(else|elif|endif)/ && line !~ /\\$/ &&
                !in_comment)
                place(path, number + 1)
        }
    }
    if (result < 0)
        fail("cannot read \"" path "\"")
    close(path)
}

# A file with `#pragma once` is copied again only if its earlier branch may not have been taken.
function flatten(path,    file, is_repeat) {
    file = identity(path)
    is_repeat = file in guards
    if (file in open_now || (is_repeat && copied_in[file] in is_open))
        return
    if (depth > 64)
        fail("the includes of \"" ENVIRON["HEADER"] "\" are nested past the limit of 64")
    open_now[file]
    print path >ENVIRON["READ"]
    if (is_repeat)
        put("#ifndef " guards[file])
    depth++
    copy(path)
    depth--
    if (is_repeat)
        put("#endif")
    delete open_now[file]
}

BEGIN {
    follow_branches("#if 1")
    directory_count = split(ENVIRON["DIRECTORIES"], directories, "\n")
    flatten(ENVIRON["HEADER"])
}
