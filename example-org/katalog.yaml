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
labels:
  sections:
    personas: { de: Rollen, pl: Role }
    policies: { de: Richtlinien, pl: Zasady }
    products: { de: Produkte, pl: Produkty }
    prompts: { de: Prompts, pl: Prompty }
    sales: { de: Vertrieb, pl: Sprzedaż }
    workshop: { de: Werkstatt, pl: Serwis }
  tags:
    basics: { de: Grundlagen, pl: podstawy }
    compliance: { de: Compliance, pl: zgodność z prawem }
    contacts: { de: Kontakte, pl: kontakty }
    e-bike: { de: E-Bike, pl: rower elektryczny }
    orders: { de: Bestellungen, pl: zamówienia }
    policy: { de: Richtlinie, pl: zasady }
    prices: { de: Preise, pl: ceny }
    products: { de: Produkte, pl: produkty }
    repairs: { de: Reparaturen, pl: naprawy }
    safety: { de: Sicherheit, pl: bezpieczeństwo }
    shops: { de: Filialen, pl: salony }
    sizing: { de: Größen, pl: rozmiary }
    terminology: { de: Begriffe, pl: pojęcia }
    writing: { de: Schreibstil, pl: styl }
    confidential: { de: vertraulich, pl: poufne }
    negotiation: { de: Verhandlung, pl: negocjacje }
  teams:
    finance: { de: Finanzen, pl: Finanse }
    legal: { de: Rechtsabteilung, pl: Dział prawny }
    logistics: { de: Logistik, pl: Logistyka }
    marketing: { de: Marketing, pl: Marketing }
    product: { de: Produktmanagement, pl: Dział produktu }
    retail: { de: Filialen, pl: Salony }
    sales: { de: Vertrieb, pl: Sprzedaż }
    support: { de: Kundenservice, pl: Obsługa klienta }
    workshop: { de: Werkstatt, pl: Serwis }
