"""Every public function beside its fastest peer, as one table."""

import community
import course
import distances
import files
import interfaces
import pca
import pcoa
from harness import main

if __name__ == "__main__":
    main(
        *(
            suite
            for module in (pcoa, pca, course, distances, community, files, interfaces)
            for suite in module.SUITES
        ),
        columns=("Job", "ordinate", "Fastest peer", "Its time", "Ratio", "Difference"),
    )
