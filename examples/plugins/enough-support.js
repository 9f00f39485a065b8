// An example plugin. Load it with: COUNTERSIGN_PLUGINS=examples/plugins/enough-support.js npm start

export default function enoughSupport({ z, registerPolicy, registerListener }) {
  // Passes on a number of approvals, but fails early once too many have objected.
  registerPolicy({
    name: "enough-support",
    title: { en: "Enough support", "zh-CN": "支持足够且反对不多" },
    description: { en: "Some must approve, and few may object.", "zh-CN": "同意人数足够，且反对人数不超过上限。" },
    settings: z.object({
      approvals: z
        .int()
        .min(1)
        .max(100)
        .default(2)
        .meta({ title: "Approvals needed", titles: { "zh-CN": "所需同意数" } }),
      objections: z
        .int()
        .min(0)
        .default(1)
        .meta({ title: "Objections allowed", titles: { "zh-CN": "允许的反对数" } }),
    }),
    minimumSeats: ({ approvals }) => approvals,
    decide({ approvals, objections }, { seats, approved, rejected }) {
      const isLost = rejected > objections || seats - rejected < approvals;
      const text = {
        en: `${approved} of ${approvals} approvals, ${rejected} of at most ${objections} objections.`,
        "zh-CN": `同意 ${approved}/${approvals}，反对 ${rejected}（最多 ${objections}）。`,
      };
      return {
        verdict: isLost ? "reject" : approved >= approvals ? "accept" : "wait",
        progress: { approved, needed: approvals },
        explanation: [{ text }],
      };
    },
  });

  // Stands in for a Java class that a model names. Throwing refuses the whole call.
  registerListener({
    name: "com.example.AmountLimit",
    notify({ fields, getVariable }) {
      if (Number(getVariable("amount")) > Number(fields.limit)) throw new Error(`the amount is above ${fields.limit}`);
    },
  });
}
