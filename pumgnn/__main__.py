from pumgnn.cli import main

raise SystemExit(main())
