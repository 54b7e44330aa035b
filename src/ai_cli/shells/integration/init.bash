# The bash integration of ai. Load it with: eval "$(ai init bash)"
# The files in $__ai_folder are described in ai_cli/execution/calling_shell/link.py.

# The redirection is expanded before the body runs, while BASH_COMMAND is still the call itself.
function ai {
  local __ai_typed __ai_words __ai_folder __ai_status
  IFS= builtin read -rd '' __ai_typed <&9 || :
  __ai_words=("$@")
  __ai_unglob
  __ai_serve ${__ai_words[@]+"${__ai_words[@]}"} 9<&-
} 9<<<"$BASH_COMMAND"

# Expands the typed words once more, without globbing, unless that could run or change anything.
function __ai_unglob {
  [[ $__ai_typed == *[*?[]* && $- != *f* ]] || return 0
  local __ai_variable='\$[A-Za-z_]|\$\{[A-Za-z_][A-Za-z0-9_]*\}'
  local __ai_word="([^ <>()\\\\'\"\$\`]|\\\\.|$__ai_variable|'[^']*'|\"([^\"\\\\\$\`]|\\\\.|$__ai_variable)*\")+"
  local __ai_call="^([A-Za-z_][A-Za-z0-9_]*=[^ '\"]* )*ai(( $__ai_word)+)( [0-9&]*[<>][^(].*)?\$"
  [[ ${__ai_typed%$'\n'} =~ $__ai_call ]] || return 0
  set -f
  builtin eval "set -- ${BASH_REMATCH[2]}"
  set +f
  __ai_words=("$@")
}

function __ai_serve {
  if ! __ai_open; then
    command ai "$@"
    return
  fi
  __ai_unfinished=$__ai_folder
  AI_CLI_CALLER=$__ai_folder command ai "$@" && __ai_status=0 || __ai_status=$?
  while [[ -s $__ai_folder/order ]]; do
    __ai_obey
    __ai_report $? && __ai_status=0 || __ai_status=$?
  done
  __ai_close
  return "$__ai_status"
}

function __ai_open {
  __ai_folder=$(command mktemp -d "${TMPDIR:-/tmp}/ai.XXXXXXXX" 2>/dev/null) && __ai_describe "$@"
}

function __ai_close {
  __ai_unfinished=
  command rm -rf -- "$__ai_folder"
}

function __ai_describe {
  {
    builtin printf '%s\0' shell bash path "$BASH" version @VERSION@ subshell "$BASH_SUBSHELL" \
      notes "${__ai_notes-}" failed "${__ai_failed[0]-}" failed_status "${__ai_failed[1]-}" \
      failed_folder "${__ai_failed[2]-}" "$@" aliases
    if shopt -q expand_aliases; then builtin alias -p; fi
    builtin printf '\0functions\0'
    builtin compgen -A function
    builtin printf '\0variables\0'
    builtin compgen -v
    builtin printf '\0'
  } >|"$__ai_folder/state"
}

function __ai_obey {
  local __ai_command __ai_input
  { IFS= builtin read -rd '' __ai_input; IFS= builtin read -rd '' __ai_command; } <"$__ai_folder/order"
  : >|"$__ai_folder/order"
  __ai_unfinished=$__ai_folder
  __ai_pause_options
  # `cd` must lead to the folder that the command was judged in.
  if [[ ${CDPATH-} && $__ai_command =~ cd\ |pushd\  && $__ai_command != *CDPATH* ]]; then
    local CDPATH=
  fi
  if [[ $__ai_input ]]; then
    builtin eval -- "$__ai_command" <"$__ai_input"
  else
    builtin eval -- "$__ai_command"
  fi
}

# A pattern must match the files that were shown and saved, and no others.
function __ai_pause_options {
  [[ $__ai_command == *[*?[]* && $__ai_command != *shopt* ]] || return 0
  local __ai_option
  for __ai_option in dotglob nocaseglob; do
    if shopt -q "$__ai_option"; then
      shopt -u "$__ai_option"
      __ai_paused+="shopt -s $__ai_option;"
    fi
  done
}

function __ai_resume {
  builtin eval "${__ai_paused-}"
  __ai_paused=
}

function __ai_report {
  local __ai_python __ai_script
  __ai_unfinished=
  __ai_resume
  [[ -s $__ai_folder/stand-in ]] || return "$1"
  { IFS= builtin read -rd '' __ai_python; IFS= builtin read -rd '' __ai_script; } <"$__ai_folder/stand-in"
  __ai_describe
  "$__ai_python" -I -S "$__ai_script" "$__ai_folder" "$1"
}

function __ai_hotkey {
  local __ai_folder __ai_command
  [[ $READLINE_LINE == *[![:space:]]* ]] && __ai_open line "$READLINE_LINE" || return 0
  if AI_CLI_CALLER=$__ai_folder command ai --hotkey </dev/null && [[ -s $__ai_folder/line ]]; then
    IFS= builtin read -rd '' __ai_command <"$__ai_folder/line"
    READLINE_LINE=$__ai_command
    # Older versions count bytes. A position past the end is taken as the end.
    READLINE_POINT=$((4 * ${#__ai_command}))
    if [[ $__ai_command == *'!'* && $- == *H* ]]; then
      set +H
      __ai_paused+='set -H;'
    fi
  fi
  __ai_close
}

function __ai_prompt {
  local __ai_status=$? __ai_number='\#'
  if [[ ${__ai_unfinished-} ]]; then
    # Ctrl+C cut the function short, and the program may still be waiting to hear from it.
    local __ai_folder=$__ai_unfinished
    __ai_report $((__ai_status ? __ai_status : 130)) || :
    __ai_close
  fi
  if [[ ${__ai_paused-} ]]; then __ai_resume; fi
  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
    __ai_number=${__ai_number@P}
  else
    __ai_number=$HISTCMD$__ai_status
  fi
  if ((__ai_status)) && [[ ${__ai_counted:-$__ai_number} != "$__ai_number" ]]; then
    __ai_note_typed
  fi
  __ai_counted=$__ai_number
  if [[ -s $__ai_notes ]]; then __ai_take_notes; fi
  __ai_entries=${HISTCMD-}
  return "$__ai_status"
}

# bash tells the text of a line only by printing its history, which takes a subshell.
function __ai_note_typed {
  local __ai_line __ai_own='(^|[|;&(])[[:space:]]*ai([[:space:]]|$)'
  if [[ ${HISTCMD-} == "${__ai_entries-}" && ! ${HISTCONTROL-} =~ dups|both || ! -o history ]]; then
    # It stayed out of the history, so the last entry is some other command.
    __ai_failed=()
    return 0
  fi
  __ai_line=$(HISTTIMEFORMAT= builtin history 1)
  __ai_line=${__ai_line#*[0-9][ *] }
  [[ $__ai_line =~ $__ai_own ]] || __ai_note_failure "$__ai_line" "$__ai_status"
}

function __ai_note_failure {
  case $2 in
    0 | 130 | 146 | 148) ;;
    *) __ai_failed=("$1" "$2" "$PWD") ;;
  esac
}

# What `ai` ran comes through a file, since at the end of a pipe it is called in a subshell.
function __ai_take_notes {
  local __ai_status __ai_command
  while IFS= builtin read -rd '' __ai_status && IFS= builtin read -rd '' __ai_command; do
    builtin history -s -- "$__ai_command"
    __ai_note_failure "$__ai_command" "$__ai_status"
  done <"$__ai_notes"
  command rm -f -- "$__ai_notes"
}

if [[ $- == *i* ]]; then
  : "${__ai_notes:=${AI_CLI_HOME:-$HOME/.ai-cli}/cache/ran-$$-$RANDOM}"
  if [[ ${PROMPT_COMMAND[*]-} != *__ai_prompt* ]]; then
    PROMPT_COMMAND=__ai_prompt${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}
  fi
  if ((BASH_VERSINFO[0] >= 4)) && [[ -o emacs || -o vi ]]; then
    for __ai_key in @HOTKEY@; do
      builtin bind -m emacs -x "\"$__ai_key\": __ai_hotkey"
      builtin bind -m vi-insert -x "\"$__ai_key\": __ai_hotkey"
      builtin bind -m vi-command -x "\"$__ai_key\": __ai_hotkey"
    done
    unset __ai_key
  fi
fi
