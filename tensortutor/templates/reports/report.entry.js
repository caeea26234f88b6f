import "./comparison.js";
