
function __fish_promptc_find_names
    set -l before (string escape -- (commandline -opc))
    set -l word (commandline -ct)
    set -g __fish_promptc_names (command promptc completions fish -- "$before $word" 2>/dev/null)
    set -q __fish_promptc_names[1]
end

complete -c promptc -n __fish_promptc_find_names -f -a '$__fish_promptc_names'
complete -c promptc -n __fish_promptc_find_names -s c -l cfg -l left -l right -x -a '$__fish_promptc_names'
