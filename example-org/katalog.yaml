# Velodra is an invented bicycle retailer. Its prices, shops and policies are sample data.
title:
  en: Velodra agent handbook
  de: Agentenhandbuch von Velodra
  pl: Podręcznik agentów Velodry
languages: [en, de, pl]
base_url: https://intra.example.org/context/
edit_url: https://git.example.org/velodra/context/edit/main/{path}
environments:
  production: { releases: true }
