import start, { serve } from "irpad:trunk/viewer.js";
import wasm from "irpad:trunk/viewer_bg.wasm";

import { startServing } from "./serve";

startServing(start, serve, wasm);
