#!/bin/sh
# Runs a small open model on this machine, and makes it the classifier of a home.
#
#   scripts/local-model.sh HOME_FOLDER [MODELS_FOLDER]
#
# It downloads the model once, converts it, starts llama-server on loopback,
# writes the settings and tests them. The server stays up until you stop it.
# Needs curl, python3, and llama-server and autogate on PATH.
# MODEL names another SmolLM2 size, and PORT another port.
set -eu

home=${1:?usage: local-model.sh HOME_FOLDER [MODELS_FOLDER]}
models=${2:-${XDG_CACHE_HOME:-$HOME/.cache}/autogate-models}
repository=${MODEL:-HuggingFaceTB/SmolLM2-1.7B-Instruct}
port=${PORT:-9931}
name=${repository#*/}
gguf=$models/$name-Q8_0.gguf
context=8192

for program in curl python3 llama-server autogate; do
	command -v "$program" >/dev/null || { echo "$program is not on PATH" >&2; exit 1; }
done

if [ ! -f "$gguf" ]; then
	mkdir -p "$models/$name"
	for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
		[ -f "$models/$name/$file" ] && continue
		curl -fL -o "$models/$name/$file.part" "https://huggingface.co/$repository/resolve/main/$file"
		mv "$models/$name/$file.part" "$models/$name/$file"
	done
	python3 -m venv "$models/venv"
	"$models/venv/bin/pip" install --quiet gguf numpy
	"$models/venv/bin/python" "$(dirname "$0")/smollm_to_gguf.py" "$models/$name" "$gguf.part"
	mv "$gguf.part" "$gguf"
fi

healthy() { curl -fs --noproxy '*' -o /dev/null "http://127.0.0.1:$port/health"; }
if healthy; then
	echo "a server already answers on port $port: stop it, or set PORT" >&2
	exit 1
fi
llama-server --model "$gguf" --host 127.0.0.1 --port "$port" --ctx-size $context --parallel 1 \
	</dev/null >"$models/server.log" 2>&1 &
server=$!
echo $server >"$models/server.pid"
until healthy; do
	kill -0 $server 2>/dev/null || { echo "llama-server stopped: see $models/server.log" >&2; exit 1; }
	sleep 1
done
echo "llama-server is up. Stop it with: kill $server"

# On a CPU the first request, which reads the whole policy, takes minutes.
autogate --home "$home" model set openai "$name" --base-url "http://127.0.0.1:$port/v1" \
	--context-tokens $context --timeout 30m --no-test
autogate --home "$home" model test
