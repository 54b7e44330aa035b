# The zsh integration of ai. Load it with: eval "$(ai init zsh)"
# The files in $__ai_folder are described in ai_cli/execution/calling_shell/link.py.

# This and __ai_obey leave the user's options alone: the command runs under them, and may set them.
function ai {
  local __ai_folder __ai_status
  if ! __ai_open; then
    command ai "$@"
    return
  fi
  typeset -g __ai_unfinished="$__ai_folder"
  AI_CLI_CALLER="$__ai_folder" command ai "$@" && __ai_status=0 || __ai_status=$?
  while [[ -s "$__ai_folder/order" ]]; do
    __ai_obey
    __ai_report $? && __ai_status=0 || __ai_status=$?
  done
  __ai_close
  return "$__ai_status"
}
alias ai='noglob ai'

function __ai_open {
  emulate -L zsh
  __ai_folder=$(command mktemp -d "${TMPDIR:-/tmp}/ai.XXXXXXXX" 2>/dev/null) && __ai_describe "$@"
}

function __ai_close {
  typeset -g __ai_unfinished=
  command rm -rf -- "$__ai_folder"
}

function __ai_describe {
  emulate -L zsh
  {
    builtin print -rN -- shell zsh version @VERSION@ subshell $ZSH_SUBSHELL notes "$__ai_notes" \
      failed "$__ai_failed[1]" failed_status "$__ai_failed[2]" failed_folder "$__ai_failed[3]" \
      "$@" functions "${(k)functions}" variables "${(k)parameters}"
    builtin printf 'alias %s\0%s\0' "${(@kv)aliases}"
  } >|$__ai_folder/state
}

function __ai_obey {
  local __ai_command __ai_input
  { IFS= builtin read -rd '' __ai_input; IFS= builtin read -rd '' __ai_command; } <"$__ai_folder/order"
  : >|"$__ai_folder/order"
  typeset -g __ai_unfinished="$__ai_folder"
  __ai_pause_global_aliases
  # A pattern must match the files that were shown and saved, and no others.
  if [[ "$__ai_command" == *[*?[^]* && "$__ai_command" != *setopt* ]]; then
    __ai_pause globdots nocaseglob extendedglob
  fi
  if [[ "$__ai_command" == *\'\'* ]]; then __ai_pause rcquotes; fi
  # `cd` must lead to the folder that the command was judged in.
  if [[ -n "${CDPATH-}" && "$__ai_command" == *(cd|pushd)' '* && "${(U)__ai_command}" != *CDPATH* ]]; then
    local CDPATH=
  fi
  if [[ -n "$__ai_input" ]]; then
    builtin eval -- "$__ai_command" <"$__ai_input"
  else
    builtin eval -- "$__ai_command"
  fi
}

function __ai_pause {
  local __ai_option
  for __ai_option; do
    if [[ -o "$__ai_option" ]]; then
      unsetopt "$__ai_option"
      typeset -g __ai_paused="${__ai_paused-}setopt $__ai_option;"
    fi
  done
}

# These could turn any word of the command into something that was never shown.
function __ai_pause_global_aliases {
  emulate -L zsh
  (( $#galiases )) || return 0
  typeset -g __ai_paused="${__ai_paused}builtin enable -a -- ${(j: :)${(@kqq)galiases}} 2>/dev/null;"
  builtin disable -a -- ${(k)galiases}
}

function __ai_resume {
  builtin eval "${__ai_paused-}"
  typeset -g __ai_paused=
}

function __ai_report {
  local __ai_python __ai_script
  typeset -g __ai_unfinished=
  __ai_resume
  [[ -s "$__ai_folder/stand-in" ]] || return "$1"
  { IFS= builtin read -rd '' __ai_python; IFS= builtin read -rd '' __ai_script; } <"$__ai_folder/stand-in"
  __ai_describe
  "$__ai_python" -I -S "$__ai_script" "$__ai_folder" "$1"
}

function __ai_hotkey {
  local __ai_folder __ai_command=
  [[ "$BUFFER" == *[^[:space:]]* ]] && __ai_open line "$BUFFER" || return 0
  zle -I
  () {
    emulate -L zsh
    # Without a trap, Ctrl+C would throw the line away.
    trap : INT
    if AI_CLI_CALLER=$__ai_folder command ai --hotkey && [[ -s $__ai_folder/line ]]; then
      IFS= builtin read -rd '' __ai_command <$__ai_folder/line
      BUFFER=$__ai_command
      CURSOR=$#BUFFER
    fi
    __ai_close
  }
  # For this one line, `!` and `#` mean what they meant when the command was judged.
  if [[ "$__ai_command" == *['!#']* ]]; then
    __ai_pause nointeractivecomments
    typeset -g __ai_paused="histchars=${(qq)histchars};${__ai_paused-}"
    histchars=$'\1^#'
  fi
}

function __ai_preexec {
  typeset -g __ai_typed="${1:-$3}"
}

function __ai_precmd {
  local __ai_status=$? __ai_command
  if [[ -n "${__ai_unfinished-}" ]]; then
    # Ctrl+C or Ctrl+Z cut the function short, and the program may still be waiting for it.
    local __ai_folder="$__ai_unfinished"
    __ai_report $(( __ai_status == 130 ? 130 : 148 )) || :
    __ai_close
  fi
  if [[ -n "${__ai_paused-}" ]]; then __ai_resume; fi
  emulate -L zsh
  if (( __ai_status )) && [[ -n $__ai_typed && " $__ai_typed " != (|*[\|\;\&\(])' '(|' ')ai' '* ]]; then
    __ai_note_failure "$__ai_typed" $__ai_status
  fi
  typeset -g __ai_typed=
  if [[ -s $__ai_notes ]]; then
    while IFS= builtin read -rd '' __ai_status && IFS= builtin read -rd '' __ai_command; do
      builtin print -rs -- $__ai_command
      __ai_note_failure $__ai_command $__ai_status
    done <$__ai_notes
    command rm -f -- $__ai_notes
  fi
}

function __ai_note_failure {
  case $2 in
    (0|20|130|146|148) ;;
    (*) typeset -ga __ai_failed=("$1" $2 $PWD) ;;
  esac
}

() {
  [[ -o interactive ]] || return 0
  emulate -L zsh
  typeset -g __ai_notes=${__ai_notes:-${AI_CLI_HOME:-$HOME/.ai-cli}/cache/ran-$$-$RANDOM}
  typeset -ga precmd_functions preexec_functions
  precmd_functions=(__ai_precmd ${precmd_functions:#__ai_precmd})
  preexec_functions=(__ai_preexec ${preexec_functions:#__ai_preexec})
  zle -N ai-hotkey __ai_hotkey
  local key keymap
  for key in @HOTKEY@; do
    for keymap in emacs viins vicmd; do bindkey -M $keymap $key ai-hotkey; done
  done
}
