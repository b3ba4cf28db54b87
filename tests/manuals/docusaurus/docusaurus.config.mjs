import remarkMath from "remark-math";

export default {
  title: "Workshop manual",
  url: "https://example.org",
  baseUrl: "/",
  trailingSlash: true,
  i18n: { defaultLocale: "en", locales: ["en", "de"] },
  presets: [["classic", { docs: { routeBasePath: "/", remarkPlugins: [remarkMath] }, blog: false }]],
};
