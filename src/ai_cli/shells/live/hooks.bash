# bash's side of the protocol in protocol.py. The functions come before the user's own file, so
# that none of their aliases gets into them.

__ai_live_mark() { builtin printf '\e]133;%s;ai=%s\a' "$1" "$__ai_live_nonce" >&2; }

# Without -t, a TMOUT of the user's would end the wait.
__ai_live_await() { IFS= builtin read -r -t 99999999 __ai_live_order <"$__ai_live_folder/orders"; }

# Not $(<file): inside a widget, that makes bash 5.2 run something else than it shows.
__ai_live_fetch() { IFS= builtin read -rd '' __ai_live_text <"$__ai_live_folder/line" || :; }

__ai_live_report() {
  local IFS=$'\n' __ai_live_name
  builtin printf '%s\0' folder "$PWD" line "$READLINE_LINE" prompt "${PS1@P}"
  builtin printf '%s\0' "$__ai_live_last_field" "$(HISTTIMEFORMAT=$'\n' builtin history 1)"
  for __ai_live_name in $(builtin compgen -e); do
    builtin printf '%s\0' variable "$__ai_live_name=${!__ai_live_name-}"
  done
  if builtin shopt -q expand_aliases; then
    for __ai_live_name in "${!BASH_ALIASES[@]}"; do
      builtin printf '%s\0' alias "$__ai_live_name=${BASH_ALIASES[$__ai_live_name]}"
    done
  fi
  builtin printf '%s\0' functions "$(builtin compgen -A function)"
}

__ai_live_park() {
  __ai_live_report >|"$__ai_live_folder/state"
  __ai_live_mark P
  while __ai_live_await; do
    case $__ai_live_order in
      remember) __ai_live_fetch && builtin history -s -- "$__ai_live_text" ;;
      stay) return ;;
      run | private | edit | resume) READLINE_LINE= READLINE_POINT=0 && return ;;
    esac
    [[ $__ai_live_order != remember ]] || __ai_live_mark R
  done
}

# Patterns and `cd` must lead to the files that were shown and saved, and no others.
__ai_live_pause_options() {
  local option
  for option in dotglob nocaseglob; do
    if [[ $__ai_live_text == *[*?[]* && $__ai_live_text != *shopt* ]] && builtin shopt -q $option; then
      builtin shopt -u $option
      __ai_live_undo+="shopt -s $option;"
    fi
  done
  if [[ ${CDPATH-} && $__ai_live_text != *CDPATH* ]]; then
    __ai_live_undo+="CDPATH=${CDPATH@Q}\${CDPATH:+:\$CDPATH};"
    CDPATH=
  fi
}

__ai_live_load() {
  __ai_live_fetch
  READLINE_LINE=$__ai_live_text
  if [[ $__ai_live_order != resume ]]; then
    [[ $- != *H* ]] || __ai_live_undo+='set -H;'
    builtin shopt -q interactive_comments || __ai_live_undo+='shopt -u interactive_comments;'
    builtin set +H -o interactive-comments
  fi
  case $__ai_live_order in run | private)
    __ai_live_waits=1
    __ai_live_pause_options
    # Several lines would be several commands, each with a history entry of its own.
    if [[ $__ai_live_order == private || $__ai_live_text == *[[:cntrl:]]* ]]; then
      [[ $__ai_live_order == private ]] || builtin history -s -- "$__ai_live_text"
      READLINE_LINE='builtin eval -- "$__ai_live_text"'
      HISTIGNORE=${HISTIGNORE-}':*__ai_live_text*'
      __ai_live_undo+='HISTIGNORE=${HISTIGNORE%":*__ai_live_text*"};'
    fi
    ;;
  esac
  READLINE_POINT=$((4 * ${#READLINE_LINE}))
}

# Done at every prompt, since themes and plugins set these at any time.
__ai_live_claim() {
  local keymap key tag=${__ai_live_tag//$'\1'/'\['} lead
  for keymap in emacs vi-insert vi-command; do
    for key in "${__ai_live_park_keys[@]}"; do
      builtin bind -m $keymap -x "\"$key\": __ai_live_park"
    done
    builtin bind -m $keymap -x "\"$__ai_live_load_key\": __ai_live_load"
    builtin bind -m $keymap "\"$__ai_live_accept_key\": accept-line"
  done
  tag=${tag//$'\2'/'\]'}
  PS1=${PS1//"$tag"/}
  [[ $PS1 =~ ^($'\n'|\\n)* ]] && lead=$BASH_REMATCH
  PS1=$lead$tag${PS1#"$lead"}
  [[ ${PS0-} == *"$__ai_live_nonce"* ]] || PS0=${PS0-}'\e]133;C;ai='$__ai_live_nonce'\a'
  [[ $PS2 == *"$__ai_live_nonce"* ]] || PS2='\[\e]133;S;ai='$__ai_live_nonce'\a\]'$PS2
  # A shell started from this one must not pass for it.
  builtin export -n PS0 PS1 PS2
}

__ai_live_prompt() {
  local status=${__ai_live_status:-$?}
  builtin eval -- "$__ai_live_undo"
  __ai_live_undo= __ai_live_text=
  # The history names the last command only if that command entered it.
  if [[ $__ai_live_commands != "${__ai_live_counter@P}" ]]; then
    __ai_live_last_field=history
    [[ $__ai_live_entries != "$HISTCMD" ]] || __ai_live_last_field=old_history
  fi
  __ai_live_commands=${__ai_live_counter@P} __ai_live_entries=$HISTCMD
  __ai_live_claim
  __ai_live_mark "D;$status;$__ai_live_waits"
  [[ -z $__ai_live_waits ]] || { __ai_live_waits= && __ai_live_await; }
  return "$status"
}

__ai_live_keep_status() { return $((__ai_live_status = $?)); }

__ai_live_install() {
  [[ -o emacs || -o vi ]] || builtin set -o emacs
  if [[ ${bash_preexec_imported-}${__bp_imported-} ]]; then
    # bash-preexec takes whatever follows its own last hook for a command of the user's.
    precmd_functions+=(__ai_live_prompt)
  elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    # Each element sees the command's own status. Other tools take the first for theirs.
    PROMPT_COMMAND[0]=${PROMPT_COMMAND-}
    PROMPT_COMMAND+=(__ai_live_prompt)
  else
    PROMPT_COMMAND=$'__ai_live_keep_status\n'${PROMPT_COMMAND-}$'\n__ai_live_prompt'
  fi
}

__ai_live_waits=1 __ai_live_undo= __ai_live_last_field=old_history
__ai_live_counter='\#' __ai_live_commands= __ai_live_entries=

if [[ -r ~/.bashrc ]]; then source ~/.bashrc; fi
__ai_live_install
