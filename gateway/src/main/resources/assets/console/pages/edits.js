// What an edit form sends.

/** The values that differ from the record as it was shown, on condition that nobody has changed it since. */
export const edits = (shown, values) => ({
  ...Object.fromEntries(Object.entries(values).filter(([name, value]) => String(value) !== String(shown[name]))),
  if_version: shown.version,
});
