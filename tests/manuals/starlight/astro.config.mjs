import starlight from "@astrojs/starlight";

const locales = { root: { label: "English", lang: "en" }, de: { label: "Deutsch" } };

export default { integrations: [starlight({ title: "Workshop manual", locales, pagefind: false })] };
