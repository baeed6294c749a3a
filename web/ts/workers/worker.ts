import start, { serve } from "irpad:trunk/worker.js";
import wasm from "irpad:trunk/worker_bg.wasm";

import { startServing } from "./serve";

startServing(start, serve, wasm);
