#!/bin/bash
# Runs the path, session, install and undo tests as Windows programs under Wine, in a throw-away prefix and
# home, and a network that has only loopback. Git is this machine's, behind a git.exe that forwards to it.
#
#   apt-get install wine wine64 gcc-mingw-w64-x86-64-win32 iproute2
#   [PWSH=FOLDER] scripts/wine-test.sh [PACKAGE[:TESTS]]...
#
# PWSH is a folder with PowerShell 7 for Windows. Without it, the tests that run a hook's command are skipped.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1:-}" != --inside ]; then
	[ $# -gt 0 ] || set -- internal/{platform,workspace,session,install,undo,host/cursor} internal/analyze:Windows
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT

	# Wine 8 lacks Go's source of random bytes, and the call with which os.RemoveAll deletes.
	x86_64-w64-mingw32-gcc -shared -o "$work/bcryptprimitives.dll" -x c - -ladvapi32 <<-'C'
		unsigned char SystemFunction036(void *, unsigned long);
		__declspec(dllexport) int ProcessPrng(void *data, unsigned long long size) { return SystemFunction036(data, size); }
	C
	for suite; do
		package=${suite%%:*}
		cat >"$work/wine_test.go" <<-GO
			package $(go list -f '{{.Name}}' "./$package")
			import _ "unsafe"
			//go:linkname deletesTheOldWay internal/syscall/windows.TestDeleteatFallback
			var deletesTheOldWay bool
			func init() { deletesTheOldWay = true }
		GO
		echo "{\"Replace\": {\"$PWD/$package/wine_test.go\": \"$work/wine_test.go\"}}" >"$work/overlay.json"
		GOOS=windows GOARCH=amd64 go test -c -vet=off -overlay "$work/overlay.json" -ldflags='-s -checklinkname=0' -o "$work/${package//\//-}.exe" "./$package"
	done
	GOOS=windows GOARCH=amd64 go build -ldflags=-s -o "$work/git.exe" ./scripts/testdata/gitbridge
	go build -ldflags=-s -o "$work/gitbridge" ./scripts/testdata/gitbridge
	unshare --map-root-user --net env -i PATH="$PATH" LANG=C.UTF-8 HOME="$work" TESTFLAGS="${TESTFLAGS:-}" PWSH="${PWSH:-}" scripts/wine-test.sh --inside "$@"
	exit
fi

shift
ip link set lo up
export WINEPREFIX=$HOME/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
drive=$WINEPREFIX/drive_c
"$HOME/gitbridge" "$drive" &
trap 'kill $!; wineserver --kill || true; wineserver --wait' EXIT
wineboot --init >/dev/null 2>&1
cp "$HOME/bcryptprimitives.dll" "$HOME/git.exe" "$drive/windows/system32/"
mkdir "$drive/tests"
if [ -n "$PWSH" ]; then
	cp -r "$PWSH" "$drive/pwsh"
	cp "$drive/pwsh/pwsh.exe" "$drive/pwsh/powershell.exe" # Wine's own is a stub
	export WINEPATH='C:\pwsh' WINEDLLOVERRIDES='mshtml=' POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off
	winecfg -v win10 >/dev/null 2>&1
fi
status=0
for suite; do
	package=${suite%%:*} tests=${suite#"${suite%%:*}"}
	mv "$HOME/${package//\//-}.exe" "$drive/tests/test.exe"
	echo "$package"
	# PowerShell ends at once without a console, which Wine gives only to a program in a terminal.
	# shellcheck disable=SC2016 # the terminal's shell expands them
	(cd "$drive/tests" && TESTS=${tests#:} script --quiet --return /dev/null \
		--command 'wine test.exe -test.timeout=30m -test.run="$TESTS" $TESTFLAGS >"$HOME/output"' </dev/null >"$HOME/terminal") || {
		status=1
		cat "$HOME/terminal"
	}
	cat "$HOME/output"
done
exit $status
