paths:
  .github/workflows/*.yml:
    ignore:
      # GitHub has these in the `job` context, but actionlint 1.7.12 does not know them.
      - property "workflow_(repository|sha)" is not defined in object type \{check_run_id
