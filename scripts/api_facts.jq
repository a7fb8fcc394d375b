# Turns clang's syntax tree of the public headers into the lines of the API record. For check_api.sh.
#
# Only a compiler knows sizes and offsets, so this runs twice. With $numbers empty it prints C that computes them. Given
# the results, a list for 64-bit and one for 32-bit pointers, it prints the lines.

def type_text: .type.qualType | gsub("_Bool"; "bool") | gsub(" \\["; "[");
def children($kind): [.inner[]? | select(.kind == $kind)];

# A line is a list of words and of {c: EXPRESSION}.
def struct_lines:
    .name as $name | "\(.tagUsed) \($name)" as $type | children("FieldDecl") as $fields
    | (.tagUsed == "struct" and $fields[0].name == "size" and ($fields[0] | type_text) == "uint32_t") as $is_sized
    | ["\($type): ", {c: "sizeof(\($type))"}, " bytes, aligned to ", {c: "_Alignof(\($type))"},
       if $is_sized then ", sized" else "" end],
      ($fields[]
       | (.name // error("\($name) has a member without a name, which the record cannot hold")) as $field
       | ["field \($name).\($field): \(type_text), ", {c: "sizeof((\($type) *)0)->\($field)"}, " bytes at ",
          {c: "__builtin_offsetof(\($type), \($field))"}]);

def function_line:
    (children("ParmVarDecl") | map(.name // "_") | join(" ")) as $names
    | ["\(if .storageClass == "static" then "inline" else "function" end) \(.name): \(type_text)",
       if $names == "" then "" else " // \($names)" end];

# A constant's value is given as the literals, operators and names of its initialiser.
def variable_line:
    if .storageClass == "static" then
        ["constant \(.name): \(type_text) = \([.. | objects | .value // .opcode // .referencedDecl.name // empty] | join(" "))"]
    else ["variable \(.name): \(type_text)"] end;

def lines:
    .inner[]
    | if .kind == "EnumDecl" then
          (.name // "_") as $name | children("EnumConstantDecl")[] | ["enum \($name).\(.name): ", {c: .name}]
      elif .name // "" | startswith("bell_") | not then empty
      elif .kind == "RecordDecl" then select(.completeDefinition) | struct_lines
      elif .kind == "FunctionDecl" then function_line
      elif .kind == "VarDecl" then variable_line
      elif .kind == "TypedefDecl" then ["type \(.name): \(type_text)"]
      else error("\(.name) is a \(.kind), which the record cannot hold") end;

def number_text($index): [$numbers[][$index] | tostring] | if .[0] == .[1] then .[0] else join("/") end;

if $numbers == [] then
    "const long long numbers[] = {1, \([lines[] | objects | .c] | join(", "))};"
else
    foreach lines as $line ({index: 1}; reduce $line[] as $part (.text = "";
        if $part | type == "string" then .text += $part else .text += number_text(.index) | .index += 1 end); .text)
end
