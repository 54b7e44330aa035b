# Tab completion for ai. Load it with: ai completion powershell | Out-String | Invoke-Expression

Register-ArgumentCompleter -Native -CommandName ai -ScriptBlock {
    param($word, $call, $cursor)
    $length = $cursor - $call.Extent.StartOffset
    $line = $call.Extent.Text.PadRight($length).Substring(0, $length)
    $program = $ExecutionContext.InvokeCommand.GetCommand('ai', 'Application').Path
    foreach ($found in & $program --complete "$line") {
        $text, $summary = $found.Split("`t")
        [Management.Automation.CompletionResult]::new($text, $text, 'ParameterValue', "$summary ")
    }
}
