"""Has QGIS draw each vector file that is named, and fails unless its style writes labels."""

import sys

from qgis.core import (
    QgsApplication,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QSize


def labels(path):
    layer = QgsVectorLayer(path, path, "ogr")
    assert layer.renderer().type() == "RuleRenderer", path
    settings = QgsMapSettings()
    settings.setLayers([layer])
    settings.setDestinationCrs(layer.crs())
    settings.setExtent(QgsRectangle(-100, -20, -50, 10))
    settings.setOutputSize(QSize(5000, 3000))
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    return job.takeLabelingResults().allLabels()


application = QgsApplication([], False)
application.initQgis()
unlabelled = [path for path in sys.argv[1:] if not labels(path)]
application.exitQgis()
sys.exit(f"no labels in {unlabelled}" if unlabelled else 0)
