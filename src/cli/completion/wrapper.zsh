_promptc() {
    local -a names expl
    names=(${(f)"$(command promptc completions zsh -- "${(j: :)words[1,CURRENT]}" 2> /dev/null)"})
    if (( ! $#names )); then
        _promptc_flags "$@"
        return
    fi
    compset -P 1 '(--[a-z]##=|-c=|-c)'
    _description names expl 'persona or overlay'
    compadd "$expl[@]" -- ${names:#*/}
    compadd "$expl[@]" -S '' -- ${(M)names:#*/}
    (( compstate[nmatches] ))
}
