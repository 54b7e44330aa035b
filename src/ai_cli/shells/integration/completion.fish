# Tab completion for ai. Load it with: ai completion fish | source

function __ai_has_completions
    set -g __ai_completions (command ai --complete "$(commandline --current-process --cut-at-cursor)" 2>/dev/null)
    set -q __ai_completions[1]
end

complete --command ai --erase
complete --command ai --condition __ai_has_completions --no-files --arguments '(string join \n -- $__ai_completions)'
