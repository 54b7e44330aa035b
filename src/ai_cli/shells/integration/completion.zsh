#compdef ai
# Tab completion for ai. Load it with: eval "$(ai completion zsh)", or save it as _ai in $fpath.

function __ai_complete {
  local -a found=(${(f)"$(command ai --complete "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  if (( $#found )); then
    found=("${(@)${(@)found//:/\\:}/$'\t'/:}")
    _describe -t words ai found
  else
    _files
  fi
}

# For a shell that never runs compinit.
function __ai_complete_plainly {
  emulate -L zsh
  local line point
  read -l line
  read -ln point
  line=${${line[1,point-1]}##*[|;&]}
  reply=(${${(f)"$(command ai --complete "$line" 2>/dev/null)"}%%$'\t'*})
}

function __ai_register_completion {
  emulate -L zsh
  precmd_functions=(${precmd_functions:#__ai_register_completion})
  if (( $+functions[compdef] )); then
    compdef __ai_complete ai
  else
    compctl -K __ai_complete_plainly + -f ai
    compctl -l '' noglob
  fi
}

if [[ "${funcstack[1]-}" == _ai ]]; then
  __ai_complete "$@"
else
  # At the first prompt, when compinit has run wherever it stands in .zshrc.
  precmd_functions+=(__ai_register_completion)
fi
