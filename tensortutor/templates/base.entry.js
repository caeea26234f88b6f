import "./design/actions.js";
import { watchFormulas } from "./design/formulas.js";
import "./design/tabs.js";
import "./design/theme.js";
import { showLocalTimes } from "./design/times.js";

showLocalTimes(document);
watchFormulas(document);
