# Compares two API records, the old and then the new, for check_api.sh. Each line of output starts with "break:" or
# "addition:".

# Splits a line into `key`, before the colon, `fact`, after it, and the parameters' `names`.
function read_line(colon, comment) {
    colon = index($0, ": ")
    key = substr($0, 1, colon - 1)
    fact = substr($0, colon + 2)
    comment = key ~ /^(function|inline) / ? index(fact, " // ") : 0
    names = comment ? substr(fact, comment + 4) : ""
    if (comment)
        fact = substr(fact, 1, comment - 1)
}

# Whether a number is at least another, with both sizes of pointer. Each is "N", or "N/M" where those differ.
function is_at_least(a, b, x, y) {
    split(a "/" a, x, "/")
    split(b "/" b, y, "/")
    return x[1] + 0 >= y[1] + 0 && x[2] + 0 >= y[2] + 0
}

function word(text, position, words) {
    split(text, words, " ")
    return words[position]
}

function has_grown(before, after) {
    return before ~ /, sized$/ && after ~ /, sized$/ && is_at_least(word(after, 1), word(before, 1))
}

# Two parameters of one type that trade places leave the function's type as it was.
function has_moved_name(before, after, count, was, now, i) {
    count = split(before, was, " ")
    split(after, now, " ")
    for (i = 1; i <= count; i++)
        if (was[i] != now[i] && index(" " after " ", " " was[i] " "))
            return 1
    return 0
}

# The size and offset in a field's fact.
function place(text) {
    return substr(text, match(text, /[^ ]+ bytes at /))
}

# Old programs know nothing of a new field, so it must lie past the size that they declare, or where they put a zero.
function is_misplaced_field(owner) {
    if (key !~ /^field /)
        return 0
    owner = substr(key, 7, index(key, ".") - 7)
    if ((owner, place(fact)) in reserved)
        return 0
    if (("union " owner) in old)
        return 1
    owner = "struct " owner
    return owner in old && !(old[owner] ~ /, sized$/ && is_at_least($NF, word(old[owner], 1)))
}

function report(is_break, text) {
    printf "%s: %s\n", is_break ? "break" : "addition", text
}

/^(#|$)/ { next }

FILENAME == ARGV[1] {
    read_line()
    old[key] = fact
    if (key ~ /^field .*\.reserved/)
        reserved[substr(key, 7, index(key, ".") - 7), place(fact)] = 1
    old_names[key] = names
    order[++old_count] = key
    next
}

{
    read_line()
    seen[key] = 1
    if (!(key in old))
        report(is_misplaced_field(), key (is_misplaced_field() ? " is not at the end of a sized struct" : " is new"))
    else if (fact != old[key])
        report(!has_grown(old[key], fact), key " was " old[key] ", and is " fact)
    else if (names != old_names[key])
        report(has_moved_name(old_names[key], names), key " took (" old_names[key] "), and takes (" names ")")
}

END {
    for (i = 1; i <= old_count; i++)
        if (!(order[i] in seen))
            report(order[i] !~ /^field .*\.reserved/, order[i] " is gone")
}
