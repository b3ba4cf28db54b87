title: Shops and opening hours
description: Read this before sending anyone to a shop, to check its hours, its test bikes and what its workshop can repair.
owner: retail
tags: [shops, repairs]
mode: link
