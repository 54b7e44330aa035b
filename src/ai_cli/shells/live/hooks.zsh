# zsh's side of the protocol in protocol.py. This is read as .zshenv, before any alias exists.

__ai_live_mark() { builtin printf '\e]133;%s;ai=%s\a' "$1" "$__ai_live_nonce" >&2 }

__ai_live_await() { IFS= builtin read -r __ai_live_order <"$__ai_live_folder/orders" }

__ai_live_fetch() { IFS= builtin read -rd '' __ai_live_text <"$__ai_live_folder/line" || : }

__ai_live_report() {
  builtin printf '%s\0' prompt "${(%%)PS1}"
  local expands=$options[aliases] __ai_live_name
  builtin emulate -L zsh
  builtin printf '%s\0' folder "$PWD" line "$1" last "$__ai_live_last"
  for __ai_live_name in ${(k)parameters[(R)*export*]}; do
    builtin printf '%s\0' variable "$__ai_live_name=${(P)__ai_live_name}"
  done
  [[ $expands == off ]] || for __ai_live_name in ${(k)aliases}; do
    builtin printf '%s\0' alias "$__ai_live_name=$aliases[$__ai_live_name]"
  done
  builtin printf '%s\0' functions "${(kF)functions}"
}

__ai_live_park() {
  [[ $CONTEXT == start ]] || return 0
  local line=$BUFFER
  BUFFER= POSTDISPLAY=
  builtin zle -R
  __ai_live_report "$line" >|"$__ai_live_folder/state"
  __ai_live_mark P
  while __ai_live_await; do
    case $__ai_live_order in
      remember) __ai_live_fetch; builtin print -rs -- "$__ai_live_text"; __ai_live_mark R ;;
      stay) LBUFFER=$line; return ;;
      run | private | edit | resume) return ;;
    esac
  done
}

# Until the next prompt.
__ai_live_option() {
  __ai_live_undo+="options[$1]=${options[$1]};"
  options[$1]=$2
}

__ai_live_load() {
  __ai_live_fetch
  BUFFER=$__ai_live_text
  if [[ $__ai_live_order != resume ]]; then
    # BANG_HIST was read when the line began, so it is too late to turn that off.
    __ai_live_undo+="histchars=${(q)histchars};"
    histchars=$'\0\0#'
    __ai_live_option interactivecomments on
    __ai_live_option rcquotes off
  fi
  case $__ai_live_order in run | private)
    __ai_live_waits=1
    __ai_live_option correct off
    __ai_live_option correctall off
    # Patterns and `cd` must lead to the files that were shown and saved, and no others.
    if [[ $__ai_live_text == *[*?[^]* && $__ai_live_text != *setopt* ]]; then
      __ai_live_option globdots off
      __ai_live_option caseglob on
      __ai_live_option extendedglob off
    fi
    if [[ -n ${CDPATH-} && ${(U)__ai_live_text} != *CDPATH* ]]; then
      __ai_live_undo+="CDPATH=${(q)CDPATH}\${CDPATH:+:\$CDPATH};"
      CDPATH=
    fi
    # A global alias could turn any word that was shown into something else.
    if (( ${#galiases} )); then
      __ai_live_undo+="builtin enable -a -- ${(j: :)${(@qk)galiases}} 2>/dev/null;"
      builtin disable -a -- "${(@k)galiases}"
    fi
    if [[ $__ai_live_order == private ]]; then
      __ai_live_option histignorespace on
      BUFFER=' builtin eval -- "$__ai_live_text"'
    fi
  esac
  CURSOR=${#BUFFER}
}

# Done at every prompt, since themes and plugins set these at any time.
__ai_live_claim() {
  builtin emulate -L zsh -o extendedglob
  local keymap key tag=${${__ai_live_tag//$'\1'/%\{}//$'\2'/%\}}
  for keymap in main emacs viins vicmd; do
    for key in $__ai_live_park_keys; do builtin bindkey -M $keymap $key __ai_live_park; done
    builtin bindkey -M $keymap $__ai_live_load_key __ai_live_load
    builtin bindkey -M $keymap $__ai_live_accept_key .accept-line
  done
  PS1=${PS1//$tag/}
  PS1=${(M)PS1##$'\n'#}$tag${PS1##$'\n'#}
  [[ $PS2 == *$__ai_live_nonce* ]] || PS2=$'%{\e]133;S;ai='$__ai_live_nonce$'\a%}'$PS2
  [[ $PROMPT_EOL_MARK == *$__ai_live_nonce* ]] ||
    PROMPT_EOL_MARK=$'%{\e]133;E;ai='$__ai_live_nonce$'\a%}'${PROMPT_EOL_MARK-%B%S%#%s%b}
  # A shell started from this one must not pass for it.
  builtin typeset -g +x PS1 PS2 PROMPT_EOL_MARK
  precmd_functions=(${precmd_functions:#__ai_live_prompt} __ai_live_prompt)
  preexec_functions=(${preexec_functions:#__ai_live_start} __ai_live_start)
}

__ai_live_start() {
  __ai_live_last=$1
  __ai_live_mark C
}

__ai_live_prompt() {
  local ended=$?
  # For a job that was just suspended, some versions give the bare number of the signal.
  if [[ ${signals[ended + 1]-} == TSTP && ${jobstates[*]} == *suspended:+* ]]; then (( ended += 128 )); fi
  builtin eval -- "$__ai_live_undo"
  __ai_live_undo= __ai_live_text=
  __ai_live_claim
  __ai_live_mark "D;$ended;$__ai_live_waits"
  [[ -z $__ai_live_waits ]] || { __ai_live_waits=; __ai_live_await }
}

__ai_live_install() {
  builtin zle -N __ai_live_park
  builtin zle -N __ai_live_load
  __ai_live_claim
}

# ZDOTDIR names our folder only for as long as it takes zsh to find our two files.
__ai_live_give_back() {
  if [[ -n $__ai_live_zdotdir ]]; then ZDOTDIR=$__ai_live_zdotdir; else builtin unset ZDOTDIR; fi
  # The system's own zshrc may have put the history there.
  if [[ ${HISTFILE-} == "$__ai_live_folder"/* ]]; then HISTFILE=${ZDOTDIR:-$HOME}/${HISTFILE:t}; fi
}

__ai_live_waits=1 __ai_live_undo= __ai_live_last=

__ai_live_give_back
if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then source "${ZDOTDIR:-$HOME}/.zshenv"; fi
__ai_live_zdotdir=${ZDOTDIR-}
ZDOTDIR=$__ai_live_folder
