worker: condorbot serve
