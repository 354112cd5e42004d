# Parses each text in a JSON file, and prints what oracle_test.go compares. Nothing in the texts is run.
using namespace System.Management.Automation.Language
param([string]$Path)

function Get-Shape($element) {
    if ($element -is [StringConstantExpressionAst]) { return 'text' }
    if ($element -is [ConstantExpressionAst]) { return 'text' }
    if ($element -is [CommandParameterAst]) { return '-' + $element.ParameterName }
    if ($element -is [ExpandableStringExpressionAst]) { return 'expandable' }
    if ($element -is [ArrayLiteralAst]) { return 'array' }
    'other'
}

$results = foreach ($text in (Get-Content -LiteralPath $Path -Raw -Encoding utf8 | ConvertFrom-Json)) {
    $errors = $null
    $tree = [Parser]::ParseInput($text.Substring(1), [ref]$null, [ref]$errors)
    $facts = foreach ($node in $tree.FindAll({ $true }, $true)) {
        if ($node -is [CommandAst]) {
            'command ' + (@($node.CommandElements | ForEach-Object { Get-Shape $_ }) -join ' ')
            foreach ($element in $node.CommandElements) {
                if ($element -is [StringConstantExpressionAst]) { 'word ' + $element.Value }
                elseif ($element -is [ConstantExpressionAst]) { 'word ' + $element.Extent.Text }
            }
        }
        elseif ($node -is [VariableExpressionAst]) { 'variable ' + $node.VariablePath.UserPath }
        elseif ($node -is [InvokeMemberExpressionAst]) { 'method ' + $node.Arguments.Count }
        elseif ($node -is [MemberExpressionAst]) { 'member' }
        elseif ($node -is [AssignmentStatementAst]) { 'assignment' }
        elseif ($node -is [FileRedirectionAst]) { 'redirection' }
        elseif ($node -is [FunctionDefinitionAst]) { 'function ' + $node.Name }
        elseif ($node -is [PipelineAst] -and $node.PipelineElements.Count -gt 1) { 'pipeline ' + $node.PipelineElements.Count }
    }
    @{ errors = @($errors | ForEach-Object ErrorId); facts = @($facts) }
}
ConvertTo-Json @($results) -Depth 4 -Compress -EscapeHandling EscapeNonAscii
