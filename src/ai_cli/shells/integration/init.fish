# The fish integration of ai. Load it with: ai init fish | source
# The files in $__ai_folder are described in ai_cli/execution/calling_shell/link.py.

# Without a scope of its own, a variable that the command sets is set for the caller.
function ai --no-scope-shadowing --description 'Turn plain words into shell commands'
    set -l __ai_folder (__ai_open)
    if test -z "$__ai_folder"
        command ai $argv
        return
    end
    set -g __ai_unfinished $__ai_folder
    AI_CLI_CALLER=$__ai_folder command ai $argv
    set -l __ai_status $status
    while test -s $__ai_folder/order
        __ai_obey
        __ai_report $__ai_folder $status
        set __ai_status $status
    end
    set -e -g __ai_unfinished
    command rm -rf -- $__ai_folder
    return $__ai_status
end

function __ai_open
    if status is-interactive; and not set -q __ai_notes
        set -l homes $AI_CLI_HOME ~/.ai-cli
        set -g __ai_notes $homes[1]/cache/ran-$fish_pid-(random)
    end
    set -l parent $TMPDIR /tmp
    set -l folder (command mktemp -d $parent[1]/ai.XXXXXXXX 2>/dev/null)
    or return
    __ai_describe $folder $argv
    echo $folder
end

function __ai_describe --argument-names folder
    begin
        printf '%s\0' shell fish path (status fish-path) version @VERSION@ \
            notes "$__ai_notes" failed "$__ai_failed[1]" failed_status "$__ai_failed[2]" \
            failed_folder "$__ai_failed[3]" variables (set --names | string join ' ') $argv[2..]
        for name in (functions --names | string match --invert 'fish_*')
            # The functions that come with fish, such as ls, mean what their names say.
            string match -q -- "$__fish_data_dir/*" (functions --details -- $name); and continue
            printf 'function %s\0' $name
            functions --no-details -- $name
            printf '\0'
        end
    end >$folder/state
end

function __ai_obey --no-scope-shadowing
    set -l __ai_order (string split0 <$__ai_folder/order)
    true >$__ai_folder/order
    set -g __ai_unfinished $__ai_folder
    # `cd` must lead to the folder that the command was judged in.
    set -q CDPATH; and string match -qr '^(?!.*CDPATH).*(cd|pushd) ' -- $__ai_order[2]; and set -lx CDPATH
    set -l __ai_stopped (__ai_count_stopped_jobs)
    # `set` keeps the status that it finds, so each branch starts from success.
    if test -n "$__ai_order[1]"
        eval " $__ai_order[2]" <$__ai_order[1]
    else if true
        eval " $__ai_order[2]"
    end
    set -l __ai_result $status
    # So does a job that Ctrl+Z stopped.
    test (__ai_count_stopped_jobs) -gt $__ai_stopped; and return 148
    return $__ai_result
end

function __ai_count_stopped_jobs
    set -lx LC_ALL C
    jobs 2>/dev/null | string match '*stopped*' | count
end

function __ai_report --argument-names folder result
    set -e -g __ai_unfinished
    test -s $folder/stand-in; or return $result
    set -l stand_in (string split0 <$folder/stand-in)
    __ai_describe $folder
    $stand_in[1] -I -S $stand_in[2] $folder $result
end

status is-interactive; or return 0

function __ai_hotkey
    set -l line (commandline | string collect)
    string match -qr '\S' -- $line; or return
    set -l folder (__ai_open line $line)
    test -n "$folder"; or return
    echo
    if AI_CLI_CALLER=$folder command ai --hotkey </dev/null; and test -s $folder/line
        commandline --replace -- (string split0 <$folder/line)
    end
    command rm -rf -- $folder
    # fish redraws from as many rows up as the prompt and the line took before.
    set -l prompt (fish_prompt) ''
    set -l above (math "max(0, $(count $prompt) - 2)")
    set -l width (string length --visible -- $prompt[(math $above + 1)])
    for row in (string split \n -- $line)
        set above (math --scale 0 "$above + 1 + ($width + $(string length --visible -- $row)) / $COLUMNS")
    end
    string repeat --no-newline --count (math $above - 1) \n
    commandline --function repaint
end

# fish cannot turn globbing off, so Enter escapes each bare * and ? among the words of `ai`.
function __ai_enter
    set -l quoted '\\\\.|\'(?:[^\'\\\\]|\\\\.)*\'|"(?:[^"\\\\]|\\\\.)*"'
    set -l call '(?:^|[|;&(\n])\s*(?:(?:and|or|not|time|\w+=\S*) +)*ai '
    set -l pattern "(?s)(?:$call|\\G(?!^))(?:[^*?'\"\\\\|;&()<>\\n]|\\([^()]*\\)|$quoted)*+\\K[*?]|(?:$quoted)(*SKIP)(*F)"
    if set -l line (string replace --all --regex -- $pattern '\\\\$0' "$(commandline)")
        commandline --replace -- (string join \n -- $line | string collect)
    end
    if not set -q argv[1]
        commandline --function execute
        string match -qr 'vi|hybrid' -- "$fish_key_bindings"; and set -g fish_bind_mode insert
    end
    for action in $argv
        if contains -- $action (bind --function-names)
            commandline --function $action
        else
            eval $action
        end
    end
end

# At the first prompt, so that whatever else is bound to Enter is known, and is kept.
function __ai_bind --on-event fish_prompt
    functions --erase __ai_bind
    for mode in default insert
        for key in @HOTKEY@
            bind --mode $mode $key __ai_hotkey
        end
        for key in \r \n
            if bind --user --mode $mode $key &>/dev/null
                __ai_wrap_binding $mode $key
            else
                bind --mode $mode $key __ai_enter
            end
        end
    end
end

function __ai_wrap_binding --argument-names mode key
    bind --user --mode $mode $key | read --tokenize --list words
    string match -q '*__ai_enter*' -- $words; and return
    argparse --stop-nonopt M= m= -- $words[2..]; or return
    set -l actions (string escape -- $argv[2..])
    bind --mode $mode --sets-mode=$_flag_m $key "__ai_enter $actions"
end

function __ai_postexec --on-event fish_postexec
    set -l result $status
    if set -q __ai_unfinished
        # Ctrl+C cut the function short, and the program may still be waiting to hear from it.
        set -l folder $__ai_unfinished
        __ai_report $folder 130
        command rm -rf -- $folder
    end
    if test $result != 0; and not string match -qr '(^|[|;&(])\s*ai(\s|$)' -- $argv[1]
        __ai_note_failure $argv[1] $result
    end
    if test -s "$__ai_notes"
        set -l notes (string split0 <$__ai_notes)
        command rm -f -- $__ai_notes
        set -l ran
        while set -q notes[2]
            set --append ran $notes[2]
            __ai_note_failure $notes[2] $notes[1]
            set -e notes[1..2]
        end
        __ai_add_to_history $ran
    end
end

function __ai_note_failure --argument-names line result
    contains -- $result 0 130 146 148; or set -g __ai_failed $line $result $PWD
end

function __ai_add_to_history
    if not string match -q '3.*' $version
        builtin history append -- $argv
        return
    end
    # fish 3 takes new entries only from its file.
    set -l session $fish_history fish
    test -z "$fish_private_mode" -a -n "$session[1]"; or return
    builtin history save
    # It sorts them by time, and dates its own a second ahead just after a start or a merge.
    set -l latest (builtin history --max 1 --show-time='%s%n') 0
    set -l when (math "max($latest[1], $(command date +%s))")
    for line in $argv
        set -l rows (string replace --all -- \\ \\\\ $line)
        printf '- cmd: %s\n  when: %s\n' (string join -- '\n' $rows) $when
    end >>$__fish_user_data_dir/(string replace --regex '^default$' fish $session[1])_history
    # It merges at most once in a second.
    for try in 1 2 3 4 5 6
        builtin history merge
        test "$history[1]" = $argv[-1]; and break
        command sleep 0.2
    end
end
