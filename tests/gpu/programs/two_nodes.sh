#!/bin/sh
# two_nodes.sh PYTHON [parts]: runs two_nodes.py on two torchrun agents, each a part if so asked.
python=$1
parts=${2:-}
port=$("$python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')

agent() {
  ${parts:+perfgate node --name "node$1" --} "$python" -m torch.distributed.run --nnodes 2 \
    --node-rank "$1" --master-addr 127.0.0.1 --master-port "$port" "$(dirname "$0")/two_nodes.py"
}

agent 0 &
agent 1 && wait $!
