// One notebook that is open in two tabs, each of which would save over the other's work.

import { gist, setAside } from "./work.js";

/**
 * Keep an open notebook in step with the stored one, without Jupyter's "Overwrite or Revert?" box.
 * If both have been edited, the stored one is set aside, and `onKept` is given its new name.
 */
export function keepInStep(contents, context, onKept) {
  const shown = () => gist({ content: context.model.toJSON() });
  const [save, revert] = [context.save.bind(context), context.revert.bind(context)];
  let agreed = shown();

  context.revert = async () => {
    await revert();
    agreed = shown();
  };

  const catchUp = async () => {
    const found = await contents.get(context.path, { content: false }).catch(() => null);
    if (!found || found.last_modified === context.contentsModel.last_modified) return;
    const stored = await contents.get(context.path, { content: true });
    if (gist(stored) !== agreed && gist(stored) !== shown()) {
      if (shown() === agreed) return context.revert();
      onKept(await setAside(contents, stored, "other tab"));
    }
    context._updateContentsModel(stored); // Jupyter has no public way to say "I have seen that".
  };

  // One tab at a time. Browsers have locks only at an https:// address.
  const inTurn = (action) => navigator.locks?.request(`oddslab ${context.path}`, action) ?? action();
  context.save = () =>
    inTurn(async () => {
      await catchUp();
      const saving = shown();
      await save();
      agreed = saving;
    });

  // A phone may close a hidden tab with no warning, and before the next autosave.
  const onSwitch = () => (context.model.dirty ? context.save() : inTurn(catchUp));
  for (const event of ["focus", "blur", "visibilitychange"]) window.addEventListener(event, onSwitch);
}
