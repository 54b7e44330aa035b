# Tab completion for ai. Load it with: eval "$(ai completion bash)"

function __ai_complete {
  local word rest
  COMPREPLY=()
  while IFS=$'\t' builtin read -r word rest; do
    # bash replaces only what follows an equals sign.
    [[ $COMP_WORDBREAKS != *=* ]] || word=${word#*=}
    COMPREPLY+=("$word")
  done < <(command ai --complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}

complete -o default -F __ai_complete ai
