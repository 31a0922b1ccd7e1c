_promptc() {
    local word
    COMPREPLY=()
    for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
        [[ $word == -- ]] && return 0
    done
    # Each name comes quoted for the command line. None is expanded here.
    while IFS= read -r word; do
        COMPREPLY+=("$word")
    done <<< "$(command promptc completions bash -- "${COMP_LINE:0:COMP_POINT}" "$2" 2> /dev/null)"
    if [[ -z ${COMPREPLY[0]} ]]; then
        _promptc_flags "$@"
    elif [[ ${COMPREPLY[0]} == */ ]]; then
        compopt -o nospace 2> /dev/null
    fi
    return 0
}
