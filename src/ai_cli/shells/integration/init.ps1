# The PowerShell integration of ai. Load it with: ai init powershell | Out-String | Invoke-Expression
# The files in $folder are described in ai_cli/execution/calling_shell/link.py.

# A block made outside the module and dot-sourced inside it runs in the scope that called `ai`.
$null = New-Module -Name ai-cli -ArgumentList { Invoke-Expression $args[0] } -ScriptBlock {
    Set-StrictMode -Off
    $script:inCallersScope = $args[0]
    if (-not $global:__ai) {
        $global:__ai = @{ Failed = '', '', ''; Seen = 0; Succeeded = $true; Prompt = $null }
    }

    function ai {
        $call = Find-Call $MyInvocation
        $words = @($args | ForEach-Object { $_ -join ', ' })
        # PowerShell swallows a bare --, which makes the words after it a request.
        $dashes = if ($call) { @($call.CommandElements.Extent.Text).IndexOf('--') } else { -1 }
        if ($dashes -gt 0) {
            $words = @($words | Select-Object -First ($dashes - 1)) + '--' + @($words | Select-Object -Skip ($dashes - 1))
        }
        if ($MyInvocation.ExpectingInput) {
            Invoke-InPipeline $words '$lines | ' @($input)
        } elseif (Test-WritesToHost $call) {
            Invoke-OnHost $words
        } else {
            Invoke-InPipeline $words
        }
        if ($global:LASTEXITCODE) {
            # For $? and &&. The public way needs a cmdlet's parameters, which would take words such as -v.
            try {
                $hidden = [Reflection.BindingFlags]'NonPublic, Instance'
                $owner = $ExecutionContext.GetType().GetField('_context', $hidden).GetValue($ExecutionContext)
                foreach ($name in 'CurrentCommandProcessor', 'CommandRuntime', 'PipelineProcessor') {
                    $owner = $owner.GetType().GetProperty($name, $hidden).GetValue($owner)
                }
                $owner.GetType().GetProperty('ExecutionFailed', $hidden).SetValue($owner, $true)
            } catch {}
        }
    }

    # Only PowerShell itself can join a program to a pipeline or catch its output.
    function Invoke-InPipeline($words, $feed, $lines) {
        # It expands patterns in any argument that is not written in quotes.
        $quoted = for ($i = 0; $i -lt $words.Count; $i++) { "`"`$(`$words[$i])`"" }
        $folder = Open-Folder
        try {
            $env:AI_CLI_CALLER = $folder
            Invoke-Expression "$feed& (Find-Program) $quoted"
        } finally {
            Remove-Item env:AI_CLI_CALLER
            Close-Folder $folder
        }
    }

    function Invoke-OnHost($words) {
        $folder = Open-Folder 'watcher', $PID
        $process = $null
        try {
            $process = Start-Program $folder $words
            while (-not $process.WaitForExit(10)) {
                if (-not [IO.File]::Exists("$folder/order")) { continue }
                $command = [IO.File]::ReadAllText("$folder/order").Split([char]0)[1]
                [IO.File]::Delete("$folder/order")
                $result = 130
                try {
                    $global:LASTEXITCODE = 0
                    $global:__ai.Succeeded = $true
                    . $script:inCallersScope "$command`n`$global:__ai.Succeeded = `$?" | Out-Default
                    $result = if ($global:__ai.Succeeded) { 0 } else { Get-FailureStatus }
                } catch {
                    $result = 1
                    $Host.UI.WriteErrorLine("$_")
                } finally {
                    Write-State $folder
                    $python, $script, $null = [IO.File]::ReadAllText("$folder/stand-in").Split([char]0)
                    (Start-Program '' @('-I', '-S', $script, $folder, $result) $python).WaitForExit()
                }
            }
        } finally {
            if ($process) {
                $process.WaitForExit()
                $global:LASTEXITCODE = $process.ExitCode
            }
            Close-Folder $folder
        }
    }

    function Find-Program {
        $ExecutionContext.InvokeCommand.GetCommand('ai', 'Application').Path
    }

    function Find-Call($invocation) {
        $line = [Management.Automation.Language.Parser]::ParseInput($invocation.Line, [ref]$null, [ref]$null)
        $line.Find({
            $args[0] -is [Management.Automation.Language.CommandAst] -and
            $args[0].Extent.StartOffset -eq $invocation.OffsetInLine - 1
        }, $true)
    }

    function Test-WritesToHost($call) {
        if (-not $call -or $call.Redirections.Count -or $call.Parent.PipelineElements.Count -gt 1) { return $false }
        for ($node = $call.Parent; $node.Parent; $node = $node.Parent) {
            if ($node.GetType().Name -match 'Assignment|Expression') { return $false }
        }
        $true
    }

    function Start-Program($folder, $words, $program = (Find-Program)) {
        $quoted = foreach ($word in $words) { '"' + ("$word" -replace '(\\*)"', '$1$1\"' -replace '(\\+)\z', '$1$1') + '"' }
        $start = [Diagnostics.ProcessStartInfo]::new($program, "$quoted")
        $start.UseShellExecute = $false
        $start.WorkingDirectory = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
        if ($folder) { $start.Environment['AI_CLI_CALLER'] = $folder }
        [Diagnostics.Process]::Start($start)
    }

    function Open-Folder($more) {
        # Before .NET 7 there is only Windows' temporary folder, which is the user's own.
        $folder = if ([Environment]::Version.Major -ge 7) {
            [IO.Directory]::CreateTempSubdirectory('ai.').FullName
        } else {
            [IO.Directory]::CreateDirectory([IO.Path]::GetTempPath() + "ai.$([guid]::NewGuid())").FullName
        }
        Write-State $folder $more
        $folder
    }

    function Close-Folder($folder) {
        if ([IO.File]::Exists("$folder/notes")) {
            $notes = [IO.File]::ReadAllText("$folder/notes").Split([char]0)
            for ($i = 1; $i -lt $notes.Count; $i += 2) {
                if (Test-LineEditor) { [Microsoft.PowerShell.PSConsoleReadLine]::AddToHistory($notes[$i]) }
                if ($notes[$i - 1] -notin '0', '130') { $global:__ai.Failed = $notes[$i], $notes[$i - 1], "$global:PWD" }
            }
        }
        [IO.Directory]::Delete($folder, $true)
    }

    function Write-State($folder, $more) {
        $stock = @{}
        foreach ($entry in [runspace]::DefaultRunspace.InitialSessionState.Commands) {
            if ($entry.PSObject.Properties['Definition']) { $stock[$entry.Name] = $entry.Definition }
        }
        $redefined = foreach ($command in $ExecutionContext.InvokeCommand.GetCommands('*', 'Alias, Function', $true)) {
            if ($stock[$command.Name] -cne $command.Definition) { $command.Name }
        }
        $failed = $global:__ai.Failed
        $fields = @(
            'shell', 'powershell', 'path', [Diagnostics.Process]::GetCurrentProcess().Path
            'version', '@VERSION@', 'notes', "$folder/notes", 'functions', "$redefined"
            'failed', $failed[0], 'failed_status', $failed[1], 'failed_folder', $failed[2]
        ) + $more
        [IO.File]::WriteAllText("$folder/state", ($fields -join [char]0) + [char]0)
    }

    function Get-FailureStatus {
        if ($global:LASTEXITCODE) { $global:LASTEXITCODE } else { 1 }
    }

    function Test-LineEditor {
        $null -ne ('Microsoft.PowerShell.PSConsoleReadLine' -as [type])
    }

    function Invoke-Hotkey {
        $editor = [Microsoft.PowerShell.PSConsoleReadLine]
        $line = $cursor = $null
        $editor::GetBufferState([ref]$line, [ref]$cursor)
        if (-not $line.Trim()) { return }
        $folder = Open-Folder 'line', $line
        try {
            $editor::SetCursorPosition($line.Length)
            [Console]::WriteLine()
            [Console]::TreatControlCAsInput = $false
            (Start-Program $folder '--hotkey').WaitForExit()
            [Console]::TreatControlCAsInput = $true
            $editor::InvokePrompt($null, [Console]::CursorTop)
            if ([IO.File]::Exists("$folder/line")) {
                $editor::Replace(0, $line.Length, [IO.File]::ReadAllText("$folder/line").TrimEnd([char]0))
            }
        } finally {
            Close-Folder $folder
        }
    }

    if ("$function:global:prompt" -notmatch '__ai\.Seen') {
        $inner = $function:global:prompt
        $function:global:prompt = {
            $succeeded = $global:?
            $last = Get-History -Count 1
            if ($last -and $last.Id -ne $global:__ai.Seen) {
                $global:__ai.Seen = $last.Id
                if (-not $succeeded -and $last.ExecutionStatus -ne 'Stopped' -and $last.CommandLine -notmatch '(^|[|;&(=])\s*ai(\s|$)') {
                    $isOurs = $global:Error.Count -and $global:Error[0].InvocationInfo.HistoryId -eq $last.Id
                    $status = if ($isOurs -or -not $global:LASTEXITCODE) { 1 } else { $global:LASTEXITCODE }
                    $global:__ai.Failed = $last.CommandLine, $status, "$global:PWD"
                }
            }
            # The user's own prompt reads $? too.
            if (-not $succeeded) { Write-Error '' -ErrorAction Ignore }
            & $inner
        }.GetNewClosure()
    }

    if (Test-LineEditor) {
        foreach ($key in @(@HOTKEY@)) {
            $binding = @{ Chord = $key; BriefDescription = 'ai'; ScriptBlock = { Invoke-Hotkey } }
            Set-PSReadLineKeyHandler @binding
            if ((Get-PSReadLineOption).EditMode -eq 'Vi') { Set-PSReadLineKeyHandler @binding -ViMode Command }
        }
    }

    Export-ModuleMember -Function ai
}
