title: Eskalationswege
description: Lies dies, wenn du einen Fall nicht selbst lösen kannst und das zuständige Team samt Reaktionszeit suchst.
source_sha: "5d3856b958f6"
