// The stage with all its parts, as Compare, the playground and an offline page have it.
/** @import { Arrangement } from "./types.js" */
import { charts } from "./charts.js";
import { commentary } from "./commentary.js";
import { numbers, terms } from "./details.js";
import { fill, h, lazily } from "./dom.js";
import { inspector } from "./inspector.js";
import { legend } from "./legend.js";
import { members } from "./members.js";
import { saving } from "./saving.js";
import { thresholdSlider, toolbar } from "./toolbar.js";
import { transport } from "./transport.js";
import { workbench } from "./workbench.js";

/** @type {Arrangement} */
export function fullStage(stage) {
  const { isPlayground } = stage.host;
  const [menu, key, threshold] = [saving(stage), legend(), thresholdSlider(stage)];
  const question = h("h1");
  const above = [
    transport(stage, menu.element),
    toolbar(stage),
    ...(isPlayground ? [workbench(stage)] : []),
  ];
  const below = [
    commentary(stage),
    inspector(stage),
    members(stage),
    ...[charts(stage), numbers(), terms(stage)].map(lazily),
  ];
  return {
    kind: isPlayground ? "playground" : "compare",
    children: [
      question,
      ...above.map((part) => part.element),
      stage.panels.element,
      h("div", { class: "row keys" }, key.element, threshold.element),
      ...below.map((part) => part.element),
    ],
    render(frame) {
      fill(question, frame.show.question);
      for (const part of [menu, ...above, stage.panels, key, threshold, ...below])
        part.render(frame);
    },
  };
}
