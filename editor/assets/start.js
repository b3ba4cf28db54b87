import { startControls } from "./controls.js";

if (document.querySelector(".toast")) startControls();
if (document.querySelector(".editor")) (await import("./text.js")).startText();
if (document.querySelector(".review")) (await import("./review.js")).startReview();
