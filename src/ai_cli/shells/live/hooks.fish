# fish's side of the protocol in protocol.py. This is read after the user's own files.

function __ai_live_mark
    builtin printf '\e]133;%s;ai=%s\a' $argv[1] $__ai_live_nonce >&2
end

function __ai_live_await
    builtin read -g __ai_live_order <$__ai_live_folder/orders
end

function __ai_live_fetch
    builtin read -gz __ai_live_text <$__ai_live_folder/line
end

function __ai_live_report
    builtin printf '%s\0' folder $PWD line "$(commandline)" last "$__ai_live_last"
    builtin printf '%s\0' prompt "$__ai_live_drawn"
    for __ai_live_name in (set --export --global --names) (set --export --universal --names)
        builtin printf '%s\0' variable "$__ai_live_name=$$__ai_live_name"
    end
    # fish's own wrappers, such as ls and grep, mean what their programs mean.
    set -l names
    for name in (functions --names)
        test -e $__fish_data_dir/functions/$name.fish
        and test (functions --details -- $name) = $__fish_data_dir/functions/$name.fish
        or set -a names $name
    end
    builtin printf '%s\0' functions "$names"
end

function __ai_live_park
    __ai_live_report >$__ai_live_folder/state
    __ai_live_mark P
    while __ai_live_await
        switch $__ai_live_order
            case remember
                __ai_live_fetch
                string match -q '3.*' $version; or builtin history append -- $__ai_live_text
                __ai_live_mark R
            case stay
                return
            case run private edit resume
                commandline --replace ''
                # fish 4 reads ahead. In this mode, the keys that it still holds do nothing.
                set -g __ai_live_mode $fish_bind_mode
                set fish_bind_mode ai_live
                return
        end
    end
end

function __ai_live_restore_mode
    test "$fish_bind_mode" != ai_live; or set fish_bind_mode $__ai_live_mode
end

function __ai_live_load
    __ai_live_fetch
    switch $__ai_live_order
        case private
            set -g __ai_live_waits 1
            commandline --replace ' eval $__ai_live_text '
        case run
            set -g __ai_live_waits 1
            # After a blank, no abbreviation is expanded.
            commandline --replace -- "$__ai_live_text "
        case '*'
            if string match -qr 'vi|hybrid' -- "$fish_key_bindings"
                set fish_bind_mode insert
            end
            commandline --replace -- "$__ai_live_text"
    end
end

# Done at every prompt, since themes and plugins set these at any time.
function __ai_live_claim
    for mode in default insert
        for key in $__ai_live_park_keys
            bind -M $mode $key __ai_live_park
        end
        bind -M $mode $__ai_live_load_key __ai_live_load
    end
    bind -M ai_live $__ai_live_load_key __ai_live_load
    bind -M ai_live $__ai_live_accept_key execute
    functions fish_prompt | string match -q '*__ai_live_*'; and return
    # A wrapper, such as a virtual environment's, may hold on to an earlier copy.
    set -g __ai_live_copies (math $__ai_live_copies + 1)
    set -l copy __ai_live_prompt_$__ai_live_copies
    functions --copy fish_prompt $copy
    function fish_prompt --inherit-variable copy
        set -l lines ($copy)
        set -l tag (string replace -ra '[\x01\x02]' '' -- $__ai_live_tag)
        set -g __ai_live_drawn (string join \n -- $lines | string replace -a -- $tag '' | string collect)
        string match -qr '^(?<lead>(?:\e\[J|\n)*)(?<rest>(?s:.*))' -- "$__ai_live_drawn"
        builtin printf %s "$lead" $tag "$rest"
    end
end

function __ai_live_count_stopped
    builtin jobs | string match '*'\t(_ stopped)\t'*' | count
end

function __ai_live_start --on-event fish_preexec
    set -g __ai_live_stopped (__ai_live_count_stopped)
    set -g __ai_live_last $argv[1]
    __ai_live_restore_mode
    __ai_live_mark C
end

function __ai_live_end --on-event fish_postexec
    set -g __ai_live_status $status
    # To fish, a suspended job is a success.
    if test (__ai_live_count_stopped) -gt $__ai_live_stopped
        set __ai_live_status $__ai_live_suspended
    end
    __ai_live_mark E
end

function __ai_live_prompt --on-event fish_prompt
    set -g __ai_live_text ''
    __ai_live_restore_mode
    __ai_live_claim
    __ai_live_mark "D;$__ai_live_status;$__ai_live_waits"
    if test -n "$__ai_live_waits"
        set -g __ai_live_waits ''
        __ai_live_await
    end
end

set -g __ai_live_waits 1
set -g __ai_live_status 0
set -g __ai_live_copies 0

# From version 4 on, fish knows keys only by name.
if not string match -q '3.*' $version
    set -g __ai_live_park_keys 'ctrl-alt-^,p' $__ai_live_flip_name
    set -g __ai_live_load_key 'ctrl-alt-^,l'
    set -g __ai_live_accept_key 'ctrl-alt-^,r'
end
