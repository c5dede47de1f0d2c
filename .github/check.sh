#!/usr/bin/env bash
# The step of action.yml that checks. It runs on macOS's Bash 3.2 too.

read -r -d '' -a flags <<<"$BUDGETS"
if [ -n "$BASELINE" ]; then flags+=("--baseline=$BASELINE"); fi
IFS=$'\r\n'
# shellcheck disable=SC2206 # Splits at line ends and expands globs, and does nothing else.
paths=($FILES)

result=$("$GCLENS" check "${flags[@]}" -- "${paths[@]}" 2>&1 </dev/null)
code=$?
case $code in
  0) status=met title="Every GC budget is met" ;;
  1) status=missed title="A GC budget is missed" ;;
  *) status=unknown title="The GC budgets could not be checked" ;;
esac
echo "status=$status" >>"$GITHUB_OUTPUT"

# The result quotes the trace, whose text must not become a command of the runner, or Markdown.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
printf '::stop-commands::%s\n%s\n::%s::\n' "$token" "$result" "$token"
{
  printf '## %s\n\n    %s\n\n' "$title" "${result//[$'\r\n']/$'\n'    }"
  if report=$("$GCLENS" report --markdown -- "${paths[@]}" 2>/dev/null </dev/null); then
    printf '<details><summary>The report on the whole trace</summary>\n\n%s\n\n</details>\n\n' "$report"
  fi
} >>"$GITHUB_STEP_SUMMARY"

if [ "$code" -ne 0 ]; then echo "::error::$title"; fi
exit "$code"
