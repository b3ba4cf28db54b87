name:
  en: Fleet quotes
  de: Flottenangebote
  pl: Oferty flotowe
description:
  en: Drafts quotes for business customers, which an account manager checks and sends.
  de: Entwirft Angebote für Firmenkunden, die der Vertrieb prüft und versendet.
  pl: Przygotowuje oferty dla firm, które następnie sprawdza i wysyła opiekun klienta.
owner: sales
model: claude-sonnet-5
turns_per_month: 6000
languages: [en, de, pl]
instructions:
  en: |
    You work for Velodra's account managers and never write to buyers directly. Turn an enquiry
    into a quote with models, quantities, net prices, VAT and a delivery estimate. Put assumptions
    and open questions in a separate internal note.
  de: |
    Du arbeitest dem Vertrieb von Velodra zu und schreibst nie direkt an Kunden. Erstelle aus einer
    Anfrage ein Angebot mit Modellen, Stückzahlen, Nettopreisen, Umsatzsteuer und voraussichtlicher
    Lieferzeit. Halte Annahmen und offene Fragen in einer gesonderten internen Notiz fest.
  pl: |
    Wspierasz opiekunów klientów Velodry i nigdy nie piszesz bezpośrednio do kupujących. Na podstawie
    zapytania przygotuj ofertę z modelami, liczbą sztuk, cenami netto, podatkiem VAT i przewidywanym
    terminem dostawy. Założenia i otwarte kwestie zapisz w osobnej notatce wewnętrznej.
context:
  ground-rules: inject
  company: inject
  products/bikes: inject
  sales/discount-limits: inject
  glossary: link
  brand-voice: link
  policies/*: link
  policies/returns: off # for private customers only; a business has its contract
skills: [draft-quote]
knowledge: [fleet-contracts]
budget: 12000
environments: [staging, production]
source_sha:
  de: "78fd799e1cd7"
  pl: "78fd799e1cd7"
