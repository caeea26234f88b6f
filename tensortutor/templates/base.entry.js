import "./design/actions.js";
import "./design/tabs.js";
import "./design/theme.js";
import { showLocalTimes } from "./design/times.js";

showLocalTimes(document);
