title: Bike range and list prices
description: Read this to compare models or to quote a list price including VAT, a weight or an e-bike's range.
owner: product
tags: [products, prices]
